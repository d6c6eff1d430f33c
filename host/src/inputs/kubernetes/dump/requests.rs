//! What a pod asks of its node, as the scheduler counts it.

use std::collections::BTreeMap;

use super::skim::{Container, Item, Words};
use super::{Malformed, quantity};
use crate::model::cluster::facts::Quantity;

/// Thousandths of each resource, by its name.
#[derive(Clone, Default)]
pub struct Amounts<'a>(BTreeMap<&'a str, u128>);

impl<'a> Amounts<'a> {
    pub fn read(written: &'a Words) -> Result<Self, Malformed> {
        let mut amounts = BTreeMap::new();
        for (name, text) in written.iter() {
            amounts.insert(name, quantity::thousandths(text).ok_or(Malformed::Quantity)?);
        }
        Ok(Self(amounts))
    }

    fn add(&mut self, other: &Self) {
        for (name, amount) in &other.0 {
            let own = self.0.entry(name).or_default();
            *own = own.saturating_add(*amount);
        }
    }

    fn raise_to(&mut self, other: &Self) {
        for (name, amount) in &other.0 {
            let own = self.0.entry(name).or_default();
            *own = (*own).max(*amount);
        }
    }

    pub fn in_scheduler_units(&self) -> Vec<Quantity> {
        let mut quantities = Vec::with_capacity(self.0.len());
        for (&name, &thousandths) in self.0.iter().filter(|(_, amount)| **amount > 0) {
            let amount = if name == "cpu" { thousandths } else { thousandths.div_ceil(1000) };
            quantities.push(Quantity { name: name.into(), amount: amount.try_into().unwrap_or(u64::MAX) });
        }
        quantities
    }
}

pub fn of_pod(pod: &Item) -> Result<Vec<Quantity>, Malformed> {
    let statuses = pod.status.container_statuses.iter().chain(pod.status.init_container_statuses.iter());
    let statuses: BTreeMap<_, _> = statuses.map(|status| (&*status.name, status)).collect();
    let is_resize_refused = pod.status.condition("PodResizePending").is_some_and(|it| &*it.reason == "Infeasible");
    let running = |container: &'_ Container| statuses.get(&*container.name).copied();

    // A sidecar runs beside the init containers that follow it, and then beside the containers.
    let (mut total, mut while_starting) = (Amounts::default(), Amounts::default());
    for container in pod.spec.init_containers.iter() {
        if &*container.restart_policy == "Always" {
            total.add(&of_container(container, running(container), is_resize_refused)?);
        } else {
            let mut step = of_container(container, None, false)?;
            step.add(&total);
            while_starting.raise_to(&step);
        }
    }
    for container in pod.spec.containers.iter() {
        total.add(&of_container(container, running(container), is_resize_refused)?);
    }
    total.raise_to(&while_starting);
    // What the pod requests as a whole takes the place of its containers' sum.
    total.0.extend(Amounts::read(&pod.spec.resources.requests)?.0);
    total.add(&Amounts::read(&pod.spec.overhead)?);
    total.0.insert("pods", 1000);
    Ok(total.in_scheduler_units())
}

/// While a container is resized in place, it holds the larger of what it has and what it asks for.
fn of_container<'a>(
    container: &'a Container,
    status: Option<&'a Container>,
    is_resize_refused: bool,
) -> Result<Amounts<'a>, Malformed> {
    let mut asked = Amounts::default();
    if let Some(resources) = &container.resources {
        // A limit with no request is the request too.
        asked = Amounts::read(&resources.limits)?;
        asked.0.extend(Amounts::read(&resources.requests)?.0);
    }
    if let Some(status) = status
        && let Some(resources) = &status.resources
    {
        if is_resize_refused {
            asked = Amounts::default();
        }
        asked.raise_to(&Amounts::read(&resources.requests)?);
        asked.raise_to(&Amounts::read(&status.allocated_resources)?);
    }
    Ok(asked)
}

/// Adds `more` to `total`. Both are sorted by name.
pub fn add(total: &mut Vec<Quantity>, more: &[Quantity]) {
    for quantity in more {
        match total.binary_search_by(|own| own.name.cmp(&quantity.name)) {
            Ok(at) => total[at].amount = total[at].amount.saturating_add(quantity.amount),
            Err(at) => total.insert(at, quantity.clone()),
        }
    }
}
