//! The tokens of every language. Kinds are as coarse as labelling allows.

use logos::Logos;

use crate::syntax::Tag;

/// The patterns are those of marks. The splitter itself reads names, numbers, brackets, `,` and `;`.
#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(utf8 = false)]
pub enum TokenKind {
    Name,
    Number,
    #[regex(br#"["'`]"#)]
    String,
    #[token(b"/*")]
    #[token(b"//")]
    Comment,
    OpenParen,
    OpenSquare,
    OpenBrace,
    CloseParen,
    CloseSquare,
    CloseBrace,
    Comma,
    Semicolon,
    #[token(b":")]
    Colon,
    #[token(b"::")]
    Path,
    /// `.`, and the `.#` before a private member.
    #[token(b".")]
    #[token(b".#")]
    Dot,
    #[token(b"->")]
    Arrow,
    #[token(b"=>")]
    FatArrow,
    #[token(b"=")]
    Assign,
    /// `+=` and its like.
    #[regex(br"([-+*/%&|^]|<<|>>|>>>|\*\*|&&|\|\||\?\?|&\^)=")]
    Update,
    /// `++` and `--`
    #[token(b"++")]
    #[token(b"--")]
    Increment,
    #[token(b"*")]
    Star,
    #[token(b"&")]
    Ampersand,
    #[token(b"&&")]
    And,
    #[token(b"!")]
    Not,
    #[token(b"~")]
    Tilde,
    #[token(b"?")]
    Question,
    #[token(b"<")]
    Less,
    #[token(b">")]
    Greater,
    #[token(b"@")]
    At,
    #[token(b"#")]
    Hash,
    #[token(b"##")]
    Paste,
    #[regex(br"\.\.[.=]?")]
    Ellipsis,
    #[regex(br"[-+/%|^]|\|\||<<|[<>]=|[=!]==?")]
    Operator,

    /// The brackets of a list of generic arguments.
    OpenAngle,
    CloseAngle,
    /// Stands, with no width, where an `#if` branch stops in the middle of something. Its mate is the last
    /// token before the `#endif`, if it goes on from there. It is claimed if a declaration may follow.
    Branch,
    /// Where the known text stops.
    Edge,

    // Keywords, by the part that they play. `Type` must stay the first.
    Type,
    /// `const`: may also follow a `*` or a parameter list.
    Qualifier,
    /// `static`, `public`: comes before the type.
    Storage,
    Extern,
    Typedef,
    /// `struct`, `class`
    Record,
    Enum,
    Namespace,
    Template,
    /// C++'s `operator`
    Overload,
    /// `if`, `while`: a parenthesis after it is no call.
    Control,
    /// `else`, `do`: a statement follows.
    Then,
    Case,
    Goto,
    Sizeof,
    Typeof,
    Attribute,
    /// `fn`, `def`
    Function,
    /// `let`, `var`
    Let,
    /// `true`, `nil`
    Value,
    Keyword,
}

impl TokenKind {
    pub fn is_keyword(self) -> bool {
        self as u8 >= Self::Type as u8
    }

    pub fn is_opener(self) -> bool {
        matches!(
            self,
            Self::OpenParen | Self::OpenSquare | Self::OpenBrace | Self::OpenAngle
        )
    }

    pub fn is_closer(self) -> bool {
        matches!(
            self,
            Self::CloseParen | Self::CloseSquare | Self::CloseBrace
        )
    }

    /// Whether only a declaration or a type can start with it.
    pub fn starts_type(self) -> bool {
        matches!(
            self,
            Self::Type | Self::Qualifier | Self::Record | Self::Enum | Self::Typeof
        )
    }
}

/// What a pair of brackets holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Group {
    /// The second pass has not come to it yet.
    Unread,
    /// The top level of a whole file, or a namespace.
    File,
    /// The top level of a fragment, which may be inside anything.
    Unknown,
    Block,
    Record,
    Enum,
    Initializer,
    /// The replacement text of a `#define`, between brackets of no width.
    MacroBody,
    /// Any other directive, likewise.
    Directive,
    /// The parameters of a function that has a body.
    Arguments,
    /// The parameters of a prototype or a function type.
    Parameters,
    Call,
    /// The arguments of a macro that heads a statement, as `for` does.
    Loop,
    /// The condition of `if`, `while` or `for`.
    Control,
    Cast,
    /// The operand of `sizeof` or `typeof`.
    Unevaluated,
    /// Parentheses that only group, or a subscript.
    Plain,
    /// Brackets, or a comma, that a declaration has accounted for.
    Claimed,
    /// Any token but `=` that follows what is assigned to, as the comma of `a, b = pair` does.
    Targets,
}

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub start: u32,
    pub end: u32,
    /// The opening bracket around it; a closing bracket is outside its own pair.
    pub parent: u32,
    /// The other bracket of a pair. Without one, it is the last token inside, or token 0.
    pub mate: u32,
    pub kind: TokenKind,
    pub group: Group,
    pub tag: Option<Tag>,
    /// How many commas precede it within its parent.
    pub commas: u8,
}

impl Token {
    pub const EDGE: Self = Self {
        start: 0,
        end: 0,
        parent: 0,
        mate: 0,
        kind: TokenKind::Edge,
        group: Group::Unread,
        tag: None,
        commas: 0,
    };
}
