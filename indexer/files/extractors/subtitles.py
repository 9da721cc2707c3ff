"""What is said in WebVTT or SubRip subtitles: each line once, in paragraphs that open with their time."""

import html
import re
from collections.abc import Iterator

from indexer.errors import UnreadableError
from indexer.files.extractors.source import Extracted, RawFile, as_markdown, tidied
from indexer.files.text import readable

_TIME = r"(?:(\d{1,3}):)?(\d\d?):(\d\d?)(?:[.,](\d{1,3}))?"
_TIMING = re.compile(rf"(?m)^[ \t]*{_TIME}[ \t]*-->[ \t]*{_TIME}.*")
_STYLING = r"(?i)</?(?:[biucv]|font|lang|ruby|rt)(?:[. ][^<>]*)?>|<[\d:.]+>|\{\\[^{}]*\}"
_PARAGRAPH = 30  # seconds, after which the end of a sentence ends it; twice that ends it anyway


def extract(source: RawFile) -> Extracted:
    decoded = source.decoded()
    text = tidied(readable(decoded.text))
    paragraphs: list[list[str]] = []
    opened, speaker = 0.0, ""
    for start, voice, line in _lines(text):
        has_ended = paragraphs and paragraphs[-1][-1].endswith(tuple(".?!。？！"))
        is_turn = voice not in ("", speaker)
        if not paragraphs or is_turn or start - opened >= _PARAGRAPH * (1 if has_ended else 2):
            minutes, seconds = divmod(int(start), 60)
            paragraphs.append([f"**{minutes // 60}:{minutes % 60:02}:{seconds:02}**"])
            paragraphs[-1] += [f"{voice}:"] if voice else []
            opened, speaker = start, voice or speaker
        paragraphs[-1].append(line)
    if not paragraphs:
        raise UnreadableError("it has no subtitles in it")
    said = "\n\n".join(as_markdown(" ".join(paragraph)) for paragraph in paragraphs)
    suffix = ".vtt" if text.lstrip().startswith("WEBVTT") else ".srt"
    return Extracted(said, suffix, doubt=source.doubt(decoded))


def _lines(text: str) -> list[tuple[float, str, str]]:
    """(start, speaker, words). Automatic captions roll: most cues open with the line that closed the last."""
    lines, follow_on, repeats = list[tuple[float, str, str]](), 0, set[int]()
    ended = -1.0
    for start, end, said in _cues(text):
        if lines and said and start <= ended:
            follow_on += 1
            repeats.update([len(lines)] if said[0] == ("", lines[-1][2]) else ())
        lines += [(start, voice, words) for voice, words in said]
        ended = end
    is_rolling = len(repeats) > max(follow_on / 2, 1)
    return [line for number, line in enumerate(lines) if not (is_rolling and number in repeats)]


def _cues(text: str) -> Iterator[tuple[float, float, list[tuple[str, str]]]]:
    """The start and end of each, and its lines with their speakers."""
    timings = list(_TIMING.finditer(text))
    for timing, following in zip(timings, [*timings[1:], None], strict=False):
        cue = text[timing.end() : following.start() if following else None]
        if following:  # its number, or its name
            cue = re.sub(r"\n(?:[ \t]*\d+[ \t]*|[ \t]*\n.+)\n\Z", "", cue)
        said = []
        for line in re.split(r"\n|(?=<v[. ])", re.split(r"\n\n(?:NOTE|STYLE|REGION)\s", cue)[0]):
            voice = re.match(r"<v(?:\.[^\s<>]*)? ([^<>]+)>", line)
            if words := " ".join(html.unescape(re.sub(_STYLING, "", line)).split()):
                said.append((html.unescape(voice[1]) if voice else "", words))
        yield _seconds(*timing.groups()[:4]), _seconds(*timing.groups()[4:]), said


def _seconds(hours: str | None, minutes: str, seconds: str, fraction: str | None) -> float:
    return int(hours or 0) * 3600 + int(minutes) * 60 + float(f"{seconds}.{fraction or 0}")
