"""What happens to text on its way in: redaction, names and escaping."""

import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from indexer.markdown.parser import parse_note
from vault_kit.changes.names import legal_name, name_fault, slug
from vault_kit.changes.prose import blockquote, cell, fenced, inline, one_line, text_block, unescape
from vault_kit.changes.redaction import find_secrets, redact

RANDOM = (
    "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iLxU"  # keys are put together here so that no scanner takes them for real
)
PEM = "-----BEGIN RSA PRIVATE" + f" KEY-----\n{RANDOM * 2}\n{RANDOM * 2}"
SECRETS = [
    ("use {} here", "sk-ant-api03-" + RANDOM),
    ("密钥是{}。", "sk-" + RANDOM),
    ("one\n{}", "ghp_" + RANDOM),
    ("`{}`", "github_pat_" + RANDOM),
    ("id {}.", "AKIA" + RANDOM.upper()[:16]),
    ("({})", "xoxb-" + "1234567890-" + RANDOM),
    ("?k={}&x=1", "AIza" + RANDOM),
    ("{}", "sk_live_" + RANDOM),
    ("{}", "ntn_" + RANDOM),
    ("jwt {}.", f"eyJ{RANDOM}.eyJ{RANDOM}.{RANDOM}"),
    ("a\n{}\nb", PEM + "\nab==\n-----END RSA PRIVATE KEY-----"),
    ("a\n{}\nand it was cut off", PEM),
    ("postgres://ann:{}@db.example.org/x", "p@ss-word"),
    ("postgres://ann:{}@db/app", "12/pq#2L?m"),
    ("DB_PASSWORD={} make", "[Xk9<pq|2L;m=z"),
    ("DB_PASSWORD={}", "my-own-secret"),
    ("redis://:{}@localhost:6379", "swordfish"),
    ("export DB_PASSWORD={}", "swordfish"),
    ("Server=x;Pwd={};User=ann", "hunter2"),
    ("db:\n  password: {}\n", "swordfish"),
    ("- **Password:** {}", "Tr0ub4dor&3"),
    ('password = "{}"', "correct horse battery"),
    ('{{"api_key": "{}"}}', "0123456789abcdef0123456789abcdef"),
    ("The API key: {}, as I said", RANDOM),
    ("aws_secret_access_key = {}", RANDOM + "/K7+a"),
    ("https://example.org/?access_token={}&page=2", RANDOM),
    ("Authorization: Bearer {}", RANDOM),
    ("Authorization: Basic {}", "YW5uOmh1bnRlcjI="),
    ("https://hooks.slack.com/services/{}", "T01/B02/" + RANDOM),
    ("mysql -uroot -P3306 -p{} shop", "hunter2"),
    ("sshpass -p {} ssh db", "swordfish"),
    ("my password is {}, keep it", "Hunter2!x"),
    ("密码是{}。", "hunter2x"),
    ("the API key is {}.", RANDOM),
    ("my token is `{}`", RANDOM),
    ("curl https://example.org \\\n  -u ann:{}", "hunter2"),
    ("mysql -h db \\\r\n  -p{} shop", "hunter2"),
    ("mysql --password {} -h db", "hunter2"),
    ("curl -s -u ann:{} https://example.org", "hunter2"),
]
HARMLESS = [
    "DB_PASSWORD=$(cat /run/secrets/db)\nSECRET_KEY={{ vault.key }}\nDB_PASSWORD=${DB_PASSWORD:-}",
    "SECRET_KEY=os.getenv('KEY')\nAPI_KEY=process.env.API_KEY\nDB_PASSWORD=********\nDB_PASSWORD=%PASS%",
    "password = password[:127]\ntoken = r'[a-z0-9]+'\nprivate_key: rsa.RSAPrivateKey\ntoken is Name.Other",
    "postgres://ann:${PASSWORD}@db, postgres://ann:<password>@db and http://localhost:3000/@ann",
    'Pass the --token argument, or f"Bearer {self.token}". It takes Bearer authentication.',
    "The password is base64-encoded, the password is 12-character, the token is refreshed-every-single-day",
    "mysql -u root -p shop --port 3306; 密码是什么",
    "commit 3f2a9c1d4e5b6a7c8d9e0f1a2b3c4d5e6f7a8b9c and id 123e4567-e89b-12d3-a456-426614174000",
    "sha256: " + "ab12" * 16,
    "Change your password: it is old. The password is kept in the safe. Password: required",
    "The secret: patience. A token: one word. The key: practise daily. First pass: 2024",
    "password = getpass()\ntoken = self.token\nconnect(password=password)\npassword: str",
    "api_key = os.environ['API_KEY']\nAPI_KEY=$API_KEY\nTOKEN=<your token>\npassword: ${DB_PASSWORD}",
    "OPENAI_API_KEY=your-api-key-here and sk-xxxxxxxxxxxxxxxxxxxxxxxx",
    "https://example.org:8080/a@b, ssh://git@example.org:22/x and https://user:password@example.org",
    "max_token: 4096, cache_key: 3f2a9c1d4e5b6a7c, PWD=/home/ann, the bearer of-good-news-and-bad",
    "task-management-system-for-beekeepers and sk-learn-is-a-library-for-python",
    "A key starts with -----BEGIN PRIVATE KEY----- and ends with -----END PRIVATE KEY-----.",
]


@pytest.mark.parametrize(("form", "secret"), SECRETS)
def test_a_secret_is_found_exactly_also_inside_json(form, secret):
    text, clean = form.format(secret), form.format("REDACTED")
    assert [text[start:end] for _, start, end in find_secrets(text)] == [secret]
    assert redact(text) == (clean, 1)
    assert redact(clean) == (clean, 0)
    if "\n  password" not in form:
        assert json.loads(redact(json.dumps(text, ensure_ascii=False))[0]) == clean


@pytest.mark.parametrize("text", HARMLESS)
def test_what_is_no_secret_stays(text):
    assert find_secrets(text) == []


WORDS = st.sampled_from(
    ["password", "token", "=", ": ", '"', "'", "\\", "\n", "hunter2", RANDOM, " ", "://a:", "@b"]
)
PHRASE = st.lists(WORDS, max_size=6).map("".join)


@settings(max_examples=500)
@given(st.dictionaries(PHRASE, PHRASE | st.integers(), max_size=3))
def test_redacted_json_is_still_json(record):
    assert isinstance(json.loads(redact(json.dumps(record))[0]), dict)


@pytest.mark.parametrize(
    ("title", "name", "kebab"),
    [
        ("Bees: a/b guide?", "Bees a b guide", "bees-a-b-guide"),
        ("[[C#]] | x^2 %%", "C x 2 %", "c-x-2"),
        ("..hidden.", "hidden", "hidden"),
        ("con.txt", "con_.txt", "con-txt"),
        ("NUL", "NUL_", "nul_"),
        ("蜂蜜 Ann's.md", "蜂蜜 Ann's", "蜂蜜-anns-md"),
        ("???", "Untitled", "untitled"),
        ("🐝", "🐝", "🐝"),
        ("key ghp_" + RANDOM, "key REDACTED", "key-redacted"),
    ],
)
def test_names(title, name, kebab):
    assert (legal_name(title), slug(title)) == (name, kebab)


@given(st.text(max_size=200))
def test_any_title_gives_a_name_that_a_wikilink_can_hold(title):
    for name in (legal_name(title), slug(title)):
        assert name_fault(f"{name} 99.md") is None and name[0] != "."
        assert [link.path for link in parse_note("a.md", f"[[{name}]]").links] == [name]


MARKUP = [
    "[[a]]",
    "[a](b)",
    "#tag",
    "# ",
    "<b>",
    "<!-- vault-kit:end x -->",
    "%%",
    "$",
    "`",
    "```",
    "~~~",
    "\\",
    "|",
]
TEXT = st.lists(
    st.sampled_from([*MARKUP, "---", "===", "> ", "- ", " ^id", "**", "\n", " ", "a", "&lt;"]), max_size=8
)


@settings(max_examples=300)
@given(TEXT.map("".join))
def test_text_stays_text(text):
    page = (
        f"x\n\n{text_block(text)}\n\nx\n\n{blockquote(text)}\n\n- {inline(text)} [[One]]\n\n"
        f"| h |\n|---|\n| {cell(text)} [[Two]] |\n\n{fenced(text)}\n\n[[Three]]"
    )
    note = parse_note("a.md", page)
    assert [link.raw for link in note.links if not link.commented] == ["[[One]]", "[[Two]]", "[[Three]]"]
    assert (note.tags, note.headings, note.block_ids) == ([], [], {})
    assert not re.search("<b>|<!--|<hr", MarkdownIt().render(page))
    assert unescape(cell(text)) == one_line(text)


def test_a_long_line_is_cut_at_a_word():
    assert one_line("Queens  lay\neggs, daily", 18) == "Queens lay eggs…"
    assert one_line("蜂" * 9, 4) == "蜂蜂蜂…"
