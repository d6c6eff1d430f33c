//! Spreads work over the cores, but starts no thread for a single item.

use rayon::prelude::*;

pub fn map<T: Send, U: Send>(items: Vec<T>, work: impl Fn(T) -> U + Send + Sync) -> Vec<U> {
    map_if(true, items, work)
}

pub fn map_if<T: Send, U: Send>(is_worth_it: bool, items: Vec<T>, work: impl Fn(T) -> U + Send + Sync) -> Vec<U> {
    if is_worth_it && items.len() > 1 {
        items.into_par_iter().with_max_len(1).map(work).collect()
    } else {
        items.into_iter().map(work).collect()
    }
}
