"""Notion knows a closed list of code languages, and refuses any other name."""

_KNOWN = (
    "abap,abc,agda,arduino,assembly,bash,basic,bnf,c,c#,c++,clojure,coffeescript,coq,css,dart,dhall,diff,docker,"
    "ebnf,elixir,elm,erlang,f#,flow,fortran,gherkin,glsl,go,graphql,groovy,haskell,hcl,html,idris,java,"
    "javascript,json,julia,kotlin,latex,less,lisp,livescript,lua,makefile,markdown,markup,matlab,mathematica,"
    "mermaid,nix,objective-c,ocaml,pascal,perl,php,powershell,prolog,protobuf,purescript,python,r,racket,reason,"
    "ruby,rust,sass,scala,scheme,scss,shell,smalltalk,solidity,sql,swift,toml,typescript,vb.net,verilog,vhdl,"
    "webassembly,xml,yaml"
)
_NAMES = {name: name for name in _KNOWN.split(",")} | {
    "py": "python", "js": "javascript", "jsx": "javascript", "ts": "typescript", "tsx": "typescript",
    "sh": "shell", "zsh": "shell", "console": "shell", "yml": "yaml", "md": "markdown", "rs": "rust",
    "rb": "ruby", "cpp": "c++", "cs": "c#", "csharp": "c#", "golang": "go", "dockerfile": "docker",
    "make": "makefile", "ps1": "powershell", "tex": "latex", "kt": "kotlin", "jsonc": "json",
    "terraform": "hcl", "proto": "protobuf",
}  # fmt: skip


def language_of(info: str) -> str:
    return _NAMES.get(next(iter(info.lower().split()), ""), "plain text")
