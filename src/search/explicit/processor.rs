//! Which instructions the kernel may use on this processor.

/// Runs `work`, which must be inlined, in the code that was compiled for this processor.
#[inline(always)]
pub(super) fn at_its_best<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    {
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
        fn avx2<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        #[target_feature(
            enable = "avx2,bmi1,bmi2,popcnt,avx512f,avx512dq,avx512vl,avx512vpopcntdq"
        )]
        fn avx512<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        // SAFETY: `features` names a set only if the processor has every feature that the
        // function of that name enables. docs/benchmarks.md has the gain.
        match features() {
            Features::Avx512 => return unsafe { avx512(work) },
            Features::Avx2 => return unsafe { avx2(work) },
            Features::Portable => {}
        }
    }
    work()
}

#[cfg(target_arch = "x86_64")]
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Features {
    Portable,
    Avx2,
    Avx512,
}

/// The best set that the processor has. `EXPLORE_CPU=portable` or `avx2` asks for less, never more.
#[cfg(target_arch = "x86_64")]
fn features() -> Features {
    use std::sync::LazyLock;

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
