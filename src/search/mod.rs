pub(crate) mod automaton;
pub(crate) mod budget;
pub(crate) mod explicit;
pub(crate) mod initial;
pub(crate) mod question;
