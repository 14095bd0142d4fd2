//! Reports as text, data and pictures. Nothing here searches, and whatever the user named stays
//! text in each format.

pub(crate) mod aldebaran;
mod comparison;
pub(crate) mod csv;
pub(crate) mod dot;
pub(crate) mod explanation;
mod figure;
mod format;
mod html;
mod index;
pub(crate) mod json;
pub(crate) mod junit;
mod layout;
pub(crate) mod lean;
pub(crate) mod markdown;
mod motion;
pub(crate) mod outcomes;
pub(crate) mod page;
pub(crate) mod panels;
pub(crate) mod profiles;
pub(crate) mod reduction;
mod replay;
pub(crate) mod schema;
mod solution;
pub(crate) mod svg;
pub(crate) mod synthesis;
pub(crate) mod table;
pub(crate) mod tex;
pub(crate) mod text;
pub(crate) mod words;

pub(crate) use figure::{Arrangement, Figure};
pub(crate) use format::{Format, View};
pub(crate) use index::Index;
