from .layout_setup import LayoutSetup as LayoutSetup
from .notes import list_in_index as list_in_index
from .notes import plan_note as plan_note
from .settings_file import installed_reviewers as installed_reviewers
from .settings_file import reviewer_settings as reviewer_settings
