//! What a reading says about a word's part in its sentence.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Tag {
    pub kind: Kind,
    /// For a verb, its mood: indicative, subjunctive and jussive in that order.
    pub case: Option<Case>,
    pub state: State,
    /// The gender and number of a noun, or the person of a verb, as a hash.
    pub form: u8,
    pub conjunction: bool,
    pub preposition: bool,
    pub passive: bool,
    pub intransitive: bool,
    /// A hash of the vowelled stem.
    pub stem: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Kind {
    Noun,
    Adjective,
    Name,
    Perfect,
    Imperfect,
    Imperative,
    Preposition,
    Particle,
    #[default]
    Unknown,
}

impl Kind {
    pub fn is_nominal(self) -> bool {
        matches!(self, Self::Noun | Self::Adjective | Self::Name)
    }

    pub fn is_verb(self) -> bool {
        matches!(self, Self::Perfect | Self::Imperfect | Self::Imperative)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Case {
    Nominative,
    Accusative,
    Genitive,
}

impl Case {
    pub const ALL: [Self; 3] = [Self::Nominative, Self::Accusative, Self::Genitive];
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum State {
    #[default]
    Indefinite,
    /// A genitive follows.
    Construct,
    Article,
    Pronoun,
}
