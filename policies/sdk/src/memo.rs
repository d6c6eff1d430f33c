//! What a policy works out once for an input, and must not take to the next one.

use std::any::Any;
use std::cell::RefCell;
use std::rc::Rc;

thread_local! {
    static KEPT: RefCell<Vec<Rc<dyn Any>>> = RefCell::default();
}

/// The one value of this type that lasts until the input has been checked.
pub fn for_this_input<T: Any + Default>() -> Rc<T> {
    if let Some(kept) = KEPT.with_borrow(|all| all.iter().find_map(|kept| Rc::clone(kept).downcast().ok())) {
        return kept;
    }
    let new = Rc::new(T::default());
    KEPT.with_borrow_mut(|all| all.push(new.clone()));
    new
}

/// The host gives the built-in policy's instance another input after this.
pub(crate) fn forget_input() {
    KEPT.take();
}
