"""One way to judge: packs go to a reviewer, whose decisions are checked before anything is written."""
