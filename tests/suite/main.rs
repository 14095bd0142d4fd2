//! Tests of the command and the library, as users meet them. One binary, so that it links once.

mod docs;
mod support;
mod synth_graphs;
mod thesis;
mod bad_input;
mod commands;
mod limits;
mod outputs;
