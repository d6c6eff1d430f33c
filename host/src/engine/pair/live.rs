//! Pairs resources with the objects of dumps.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{At, Held, Named, Paired, wanted_resources};
use crate::model::input::{View, Wanted};

pub fn pair(all: &mut [Paired], paired_live: &mut [Paired], live: &[Named], wanted: &Wanted) {
    // By each address that a file may know the object by.
    let mut objects = FxHashMap::<(&str, String), Vec<At>>::default();
    let json = |(at, id): At| Held(Arc::clone(&live[at].input), id).json(View::Unmasked).ok();
    for (at, kind, address) in wanted_resources(live, wanted) {
        // Two dumps may hold the same object.
        if objects.get(&(kind, address.into())).is_some_and(|known| json(known[0]) == json(at)) {
            paired_live[at.0].described.insert(at.1);
            continue;
        }
        for address in live[at.0].input.short_address(at.1).into_iter().chain([address.into()]) {
            objects.entry((kind, address)).or_default().push(at);
        }
    }
    let mut claims = FxHashMap::<At, Vec<At>>::default();
    for (at, paired) in all.iter_mut().enumerate() {
        let mut notices = Vec::new();
        for (id, kind) in paired.types() {
            let address = paired.address(id).unwrap_or_default();
            match objects.get(&(kind, address.into())).map(Vec::as_slice) {
                Some([object]) => claims.entry(*object).or_default().push((at, id)),
                Some(_) => notices.push(format!("{address} was not compared, since several live objects could be it")),
                None => {}
            }
        }
        paired.notices.append(&mut notices);
    }
    for (object, claimants) in claims {
        paired_live[object.0].described.insert(object.1);
        for (at, id) in &claimants {
            if claimants.len() == 1 {
                all[*at].pairs.entry(*id).or_default().live = Some(Held(Arc::clone(&live[object.0].input), object.1));
            } else {
                let address = all[*at].address(*id).unwrap_or_default();
                let notice = format!("{address} was not compared with the dump, since several files describe it");
                all[*at].notices.push(notice);
            }
        }
    }
}
