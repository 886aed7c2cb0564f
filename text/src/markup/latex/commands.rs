//! What LaTeX's commands and environments do with their arguments.

#[derive(Clone, Copy, PartialEq)]
pub enum Command {
    /// Formatting: after this many arguments that are not prose, the sentence and even the word go on.
    Format(usize),
    /// Its argument is the same prose in another typeface.
    Face,
    /// After this many arguments that are not prose, the next is a passage of its own.
    Block(usize),
    /// Its argument is read in brackets, within the sentence.
    Note,
    /// This many arguments are keys, and it prints nothing there.
    Silent(usize),
    /// Its argument is a key or code, and it prints a word.
    Opaque,
    /// All that follows it at once is a definition.
    Definition,
    Verbatim,
    Symbol(&'static str),
    Begin,
    /// Its arguments, if any, are taken for prose.
    Unknown,
}

pub fn command(name: &str) -> Command {
    match name {
        "begin" => Command::Begin,
        "verb" | "Verb" | "lstinline" | "mintinline" | "mint" => Command::Verbatim,
        "footnote" | "footnotetext" | "endnote" | "marginpar" | "sidenote" | "thanks" => Command::Note,
        "ldots" | "dots" | "textellipsis" => Command::Symbol("…"),
        "textcolor" | "colorbox" | "href" | "hyperlink" | "hypertarget" | "foreignlanguage" | "textlang"
        | "raisebox" | "scalebox" | "rotatebox" | "parbox" | "multicolumn" | "multirow" => Command::Format(1),
        "bf" | "it" | "em" | "sl" | "bfseries" | "itshape" | "slshape" | "normalfont" | "tiny" | "small" | "large"
        | "Large" | "LARGE" | "huge" | "Huge" | "hyperref" | "protect" | "relax" => Command::Format(0),
        "part" | "chapter" | "section" | "subsection" | "subsubsection" | "paragraph" | "subparagraph" | "title"
        | "subtitle" | "author" | "date" | "caption" | "frametitle" | "item" | "par" | "hline" | "midrule"
        | "newpage" | "clearpage" | "maketitle" | "tabularnewline" => Command::Block(0),
        "end" | "bibitem" | "input" | "include" | "subfile" | "captionof" => Command::Block(1),
        "addcontentsline" => Command::Block(2),
        "label" | "index" | "nocite" | "color" | "hspace" | "vspace" | "selectlanguage" | "includegraphics"
        | "includepdf" | "includeonly" | "graphicspath" | "documentclass" | "usepackage" | "RequirePackage"
        | "bibliography" | "bibliographystyle" | "addbibresource" | "hypersetup" | "lstinputlisting" | "lstset"
        | "verbatiminput" | "hyphenation" | "stepcounter" | "refstepcounter" | "pagestyle" | "thispagestyle"
        | "fontspec" | "directlua" => Command::Silent(1),
        "inputminted" | "import" | "subimport" | "addtocounter" => Command::Silent(2),
        "url" | "nolinkurl" | "path" | "texttt" | "code" | "ensuremath" | "gls" | "Gls" | "glspl" | "acrshort"
        | "acrlong" | "arabic" | "value" | "email" => Command::Opaque,
        "def" | "gdef" | "edef" | "let" | "babelfont" | "babelprovide" => Command::Definition,
        _ if ["new", "renew", "provide", "define", "set", "New", "Renew", "Declare"]
            .iter()
            .any(|it| name.starts_with(it))
            && name != "newline" =>
        {
            Command::Definition
        }
        _ if name.ends_with("ref") || name.to_ascii_lowercase().contains("cite") => Command::Opaque,
        _ if name.starts_with("text") || matches!(name, "emph" | "underline") => Command::Face,
        _ => Command::Unknown,
    }
}

/// Whether an environment holds code, maths or a drawing.
pub fn is_left_alone(environment: &str) -> bool {
    const NAMES: &str = "verbatim Verbatim BVerbatim lstlisting minted alltt comment filecontents luacode tikzpicture \
        math displaymath equation eqnarray align alignat flalign gather multline dmath array";
    NAMES.split(' ').any(|name| name == environment.trim_end_matches('*'))
}
