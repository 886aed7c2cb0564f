//! LaTeX. A blank line ends the passage, and with it any group or formula that was left open.

mod commands;

use std::ops::Range;

use super::{Builder, is_arabic, line_end, next_line, past};
use commands::{Command, command, is_left_alone};

pub fn read(out: &mut Builder<'_>, start: usize) {
    let source = out.source;
    let mut reader = Reader { out, source, at: start, groups: Vec::new(), next_group: Command::Unknown, row: false };
    while reader.at < source.len() {
        reader.step();
    }
}

struct Reader<'a, 'b> {
    out: &'b mut Builder<'a>,
    source: &'a str,
    at: usize,
    /// The command that each open brace belongs to.
    groups: Vec<Command>,
    next_group: Command,
    /// Whether this is a row of a table.
    row: bool,
}

impl<'a> Reader<'a, '_> {
    fn rest(&self) -> &'a str {
        &self.source[self.at..]
    }

    fn eat(&mut self, prefix: &str) -> bool {
        let found = self.rest().starts_with(prefix);
        self.at += if found { prefix.len() } else { 0 };
        found
    }

    fn eat_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let run = &rest[..rest.find(|c| !wanted(c)).unwrap_or(rest.len())];
        self.at += run.len();
        run
    }

    fn eat_spaces(&mut self) {
        self.eat_while(|c| matches!(c, ' ' | '\t'));
    }

    /// Whether a line ends here and a blank one follows.
    fn at_blank_line(&self) -> bool {
        let after = ["\r\n", "\n", "\r"].iter().find_map(|end| self.rest().strip_prefix(end));
        after.is_some_and(|after| after.trim_start_matches([' ', '\t']).starts_with(['\n', '\r']))
    }

    fn step(&mut self) {
        let start = self.at;
        let owner = std::mem::replace(&mut self.next_group, Command::Unknown);
        if self.at_blank_line() {
            self.eat_while(|c| c.is_ascii_whitespace());
            (self.groups, self.row) = (Vec::new(), false);
            return self.out.rest(self.at);
        }
        self.at += 1;
        match self.source.as_bytes()[start] {
            b'\\' => self.command(start),
            b'%' => {
                // A comment takes its line end with it.
                self.at = line_end(self.source, start);
                if !self.at_blank_line() {
                    self.at = next_line(self.source, self.at);
                    self.eat_spaces();
                }
            }
            b'$' => {
                let closer = if self.eat("$") { "$$" } else { "$" };
                self.maths(start, closer);
            }
            b'{' => {
                self.groups.push(owner);
                if owner == Command::Note {
                    self.out.symbol(start..self.at, " (");
                }
            }
            b'}' => match self.groups.pop() {
                Some(Command::Note) => self.out.symbol(start..self.at, ")"),
                Some(Command::Block(_)) => self.out.end(),
                Some(Command::Unknown) if self.rest().starts_with('{') => self.out.gap(start..self.at),
                _ => {}
            },
            b'&' => {
                self.row = true;
                self.out.end();
            }
            b'~' | b'\n' | b'\r' => {
                self.at += usize::from(self.source[start..].starts_with("\r\n"));
                self.out.gap(start..self.at);
            }
            _ => {
                self.at = start;
                self.eat_while(|c| !matches!(c, '\\' | '%' | '$' | '{' | '}' | '&' | '~' | '\n' | '\r'));
                self.out.wrapped(start..self.at);
            }
        }
    }

    fn command(&mut self, start: usize) {
        // XeTeX and LuaTeX allow Arabic names.
        let name = self.eat_while(|c| c.is_alphabetic() || c == '@');
        if name.is_empty() {
            return self.escape(start);
        }
        self.eat("*");
        let kind = command(name);
        match kind {
            Command::Symbol(text) => return self.out.symbol(start..self.at, text),
            Command::Verbatim => return self.verbatim(start, name.starts_with("mint")),
            Command::Begin => return self.environment(),
            Command::Definition => {
                while self.skip_name() {}
                while self.skip_options(true) || self.skip_group().is_some() {}
                return self.out.gap(start..self.at);
            }
            Command::Opaque => {
                self.skip_arguments(1, true);
                return self.out.opaque(start..self.at, "");
            }
            Command::Silent(count) => return self.skip_arguments(count, true),
            Command::Format(count) => self.skip_arguments(count, true),
            Command::Block(count) => {
                self.out.end();
                self.skip_arguments(count, false);
                self.short_title();
            }
            Command::Note | Command::Face | Command::Unknown => self.skip_arguments(0, false),
        }
        if self.rest().starts_with('{') {
            self.next_group = kind;
        } else if kind == Command::Format(0) {
            self.eat_spaces();
        } else {
            self.out.gap(start..self.at);
        }
    }

    /// Reads the `[…]` of `\section[…]{…}` as a passage, if it is plain prose.
    fn short_title(&mut self) {
        let Some(rest) = self.rest().strip_prefix('[') else { return };
        let length = rest.find(['[', ']', '\\', '$', '%', '{', '\n', '\r']).unwrap_or(rest.len());
        if rest[length..].starts_with("]{") {
            self.out.wrapped(self.at + 1..self.at + 1 + length);
            self.out.end();
            self.at += length + 2;
        }
    }

    /// A backslash before anything but a letter.
    fn escape(&mut self, start: usize) {
        let Some(c) = self.rest().chars().next().filter(|c| !matches!(c, '\n' | '\r')) else { return };
        self.at += c.len_utf8();
        match c {
            '(' => self.maths(start, "\\)"),
            '[' => self.maths(start, "\\]"),
            '%' | '$' | '&' | '#' | '_' | '{' | '}' => self.out.symbol(start..self.at, c.encode_utf8(&mut [0; 4])),
            '-' | '/' | '\'' | '`' | '"' | '^' | '~' => {}
            '\\' if std::mem::take(&mut self.row) => {
                self.skip_options(false);
                self.out.end();
            }
            _ => {
                self.skip_options(false);
                self.out.gap(start..self.at);
            }
        }
    }

    /// Passes over text up to a `closer` outside any braces, and gives that text.
    fn skip_to(&mut self, closer: &str) -> Range<usize> {
        let (start, mut depth) = (self.at, 0_usize);
        loop {
            self.eat_while(|c| !matches!(c, '\\' | '$' | '{' | '}' | ']' | '\n' | '\r'));
            let end = self.at;
            if self.rest().is_empty() || self.at_blank_line() || (depth == 0 && self.eat(closer)) {
                return start..end;
            }
            match self.rest().as_bytes() {
                [b'{', ..] => depth += 1,
                [b'}', ..] => depth = depth.saturating_sub(1),
                [b'\\', b'\\' | b'$' | b'{' | b'}', ..] => self.at += 1,
                _ => {}
            }
            self.at += 1;
        }
    }

    fn maths(&mut self, start: usize, closer: &str) {
        let formula = self.skip_to(closer);
        self.out.opaque(start..self.at, &self.source[formula]);
    }

    fn skip_group(&mut self) -> Option<&'a str> {
        self.eat("{").then(|| &self.source[self.skip_to("}")])
    }

    /// Passes over the name or a parameter of what is being defined.
    fn skip_name(&mut self) -> bool {
        let found = self.eat("\\") || self.eat("#");
        found && !self.eat_while(|c| c.is_alphanumeric() || c == '@').is_empty()
    }

    /// Passes over one `[…]`: any, or else only one that is not Arabic prose.
    fn skip_options(&mut self, any: bool) -> bool {
        let Some(options) = self.rest().strip_prefix('[') else { return false };
        let options = &options[..options.find(['[', ']', '\n', '\r']).unwrap_or(options.len())];
        let skipped = any || options.contains('=') || !options.contains(is_arabic);
        if skipped {
            self.at += 1;
            self.skip_to("]");
        }
        skipped
    }

    fn skip_arguments(&mut self, count: usize, any_options: bool) {
        while self.skip_options(any_options) {}
        for _ in 0..count {
            self.eat_spaces();
            self.skip_group();
        }
    }

    fn verbatim(&mut self, start: usize, names_language: bool) {
        if !self.source[start..].starts_with("\\verb") {
            self.skip_arguments(usize::from(names_language), true);
        }
        let code = self.skip_group().unwrap_or_else(|| {
            let Some(fence) = self.rest().chars().next().filter(|c| !c.is_whitespace()) else { return "" };
            self.at += fence.len_utf8();
            let code = self.eat_while(|c| c != fence && !matches!(c, '\n' | '\r'));
            self.eat(fence.encode_utf8(&mut [0; 4]));
            code
        });
        self.out.opaque(start..self.at, code);
    }

    fn environment(&mut self) {
        self.out.end();
        self.eat_spaces();
        match self.skip_group() {
            Some(name) if is_left_alone(name) => self.at = past(self.source, self.at, &format!("\\end{{{name}}}")),
            _ => while self.skip_options(false) || self.skip_setting() {},
        }
    }

    /// Passes over a group such as a width or a table's columns, but not a title.
    fn skip_setting(&mut self) -> bool {
        let Some(group) = self.rest().strip_prefix('{') else { return false };
        let stop = group.chars().find(|&c| is_arabic(c) || matches!(c, '}' | '\n' | '\r'));
        stop == Some('}') && self.skip_group().is_some()
    }
}
