//! How long the pages of the library take to write, beyond exploring their gadgets.

use std::fs;

use crate::measure::{EXPLORE, head, median, row};

const TARGET_SECONDS: f64 = 2.0;
const SLOWEST: usize = 5;

pub fn run() {
    let folder = tempfile::tempdir().unwrap();
    let page = folder.path().join("page.html").to_str().unwrap().to_owned();
    let list = median(1, EXPLORE, &["list"]).stdout;
    let mut all = Vec::new();
    for name in list.lines().filter_map(|line| line.split(' ').next()) {
        let whole = median(1, EXPLORE, &[name, "-o", &page]).seconds;
        all.push((whole, name, fs::metadata(&page).unwrap().len()));
    }
    all.sort_by(|a, b| b.0.total_cmp(&a.0));
    head(&["gadget", "explore", "writing its page", "page"]);
    let mut longest: f64 = 0.0;
    for (place, &(whole, name, bytes)) in all.iter().enumerate() {
        let is_listed = place < SLOWEST || name == "reductions/klondike";
        if is_listed || whole > longest {
            let bare = median(1, EXPLORE, &[name]).seconds;
            let writing = (whole - bare).max(0.0);
            longest = longest.max(writing);
            let [bare, writing] = [bare, writing].map(|seconds| format!("{seconds:.2} s"));
            if is_listed {
                row(&[format!("`{name}`"), bare, writing, format!("{} kB", bytes / 1000)]);
            }
        }
    }
    let count = all.len();
    println!(
        "\nNone of {count} pages takes over {longest:.2} s to write; the target is {TARGET_SECONDS} s."
    );
}
