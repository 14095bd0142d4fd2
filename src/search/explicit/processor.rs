//! Which instructions the sweep may use on this x86-64 processor.

use std::sync::LazyLock;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Features {
    Portable,
    Avx2,
    Avx512,
}

/// The best set that the processor has. `EXPLORE_CPU=portable` or `avx2` asks for less, never more.
pub(super) fn features() -> Features {
    static FEATURES: LazyLock<Features> = LazyLock::new(|| {
        macro_rules! has {
            ($($feature:tt),*) => { $(is_x86_feature_detected!($feature))&&* };
        }
        let best = if !has!("avx2", "bmi1", "bmi2", "popcnt") {
            Features::Portable
        } else if !has!("avx512f", "avx512dq", "avx512vl", "avx512vpopcntdq") {
            Features::Avx2
        } else {
            Features::Avx512
        };
        best.min(match std::env::var("EXPLORE_CPU").as_deref() {
            Ok("portable") => Features::Portable,
            Ok("avx2") => Features::Avx2,
            _ => best,
        })
    });
    *FEATURES
}
