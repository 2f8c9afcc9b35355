//! `all_distinct/1`: removes every value that is in no matching of variables to values (Régin, 1994).
//!
//! Given one matching, `x` can take the value of `y` exactly if `y` can in turn move on, and so on
//! until some variable takes a free value or that of `x`. That is a question about the strongly
//! connected components of the graph of such moves.

use std::collections::VecDeque;

use crate::constraint::store::{Fail, Propagator, Pruned, Solver, Status, Var};

/// The successors of each node, in one array.
#[derive(Default)]
struct Graph {
    ends: Vec<usize>,
    targets: Vec<usize>,
}

impl Graph {
    fn add_node(&mut self, successors: impl Iterator<Item = usize>) {
        self.targets.extend(successors);
        self.ends.push(self.targets.len());
    }

    fn successors(&self, node: usize) -> &[usize] {
        let start = node.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.targets[start..self.ends[node]]
    }

    /// For each of `targets` targets, the node that it is matched to. Every node gets a target.
    fn matching(&self, targets: usize) -> Option<Vec<Option<usize>>> {
        let mut owners = vec![None; targets];
        let mut held = vec![0; self.ends.len()];
        // For each target, the search that reached it last and the node that it came from.
        let mut reached = vec![(usize::MAX, 0); targets];
        let mut frontier = VecDeque::new();
        for start in 0..self.ends.len() {
            frontier.clear();
            frontier.push_back(start);
            let mut free = 'search: loop {
                let node = frontier.pop_front()?;
                for &target in self.successors(node) {
                    if reached[target].0 != start {
                        reached[target] = (start, node);
                        match owners[target] {
                            Some(owner) => frontier.push_back(owner),
                            None => break 'search target,
                        }
                    }
                }
            };
            loop {
                let node = reached[free].1;
                owners[free] = Some(node);
                std::mem::swap(&mut held[node], &mut free);
                if node == start {
                    break;
                }
            }
        }
        Some(owners)
    }

    /// For each node that `root` reaches, a number that it shares with its component (Tarjan).
    fn components(&self, root: usize) -> Vec<usize> {
        const UNSEEN: usize = usize::MAX;
        let mut order = vec![UNSEEN; self.ends.len()];
        let (mut lowest, mut component) = (order.clone(), order.clone());
        let (mut open, mut path) = (vec![root], vec![(root, self.successors(root).iter())]);
        (order[root], lowest[root]) = (0, 0);
        let mut count = 1;
        while let Some((node, successors)) = path.last_mut() {
            let node = *node;
            match successors.next() {
                Some(&next) if order[next] == UNSEEN => {
                    (order[next], lowest[next]) = (count, count);
                    count += 1;
                    open.push(next);
                    path.push((next, self.successors(next).iter()));
                }
                Some(&next) if component[next] == UNSEEN => {
                    lowest[node] = lowest[node].min(order[next]);
                }
                Some(_) => {}
                None => {
                    path.pop();
                    while lowest[node] == order[node] && component[node] == UNSEEN {
                        component[open.pop().unwrap_or(node)] = node;
                    }
                    if let Some(&(parent, _)) = path.last() {
                        lowest[parent] = lowest[parent].min(lowest[node]);
                    }
                }
            }
        }
        component
    }
}

impl Solver<'_> {
    /// Its one field is the group whose reactions remove the values that are taken.
    pub fn run_matching(&mut self, p: Propagator) -> Pruned<Status> {
        let group = Propagator(self.get(p, Propagator::OWN).position());
        let count = self.open_members(group);
        // A variable with a value for every member can always move on, so it stays out of the graph.
        let (tight, loose): (Vec<Var>, Vec<Var>) = self
            .members(group)
            .partition(|&x| self.is_narrow(x) && self.size(x) < count as u64);
        if tight.len() < 2 {
            return Ok(Status::Stable.or_entailed(count < 2));
        }
        let mut values = Vec::from_iter(tight.iter().flat_map(|&x| self.values(x)));
        self.work += values.len() / 4;
        values.sort_unstable();
        values.dedup();
        let mut choices = Graph::default();
        for &x in &tight {
            choices.add_node(
                self.values(x)
                    .map(|value| values.partition_point(|&it| it < value)),
            );
        }
        let owners = choices.matching(values.len()).ok_or(Fail)?;

        // One more node stands for all the free values.
        let (free, mut moves) = (tight.len(), Graph::default());
        for node in 0..free {
            moves.add_node(
                choices
                    .successors(node)
                    .iter()
                    .map(|&it| owners[it].unwrap_or(free)),
            );
        }
        moves.add_node(0..free);
        let component = moves.components(free);
        for (node, &x) in tight.iter().enumerate() {
            for (&value, &owner) in choices.successors(node).iter().zip(moves.successors(node)) {
                if component[owner] != component[node] {
                    self.remove(x, values[value])?;
                }
            }
        }
        for (&value, owner) in values.iter().zip(&owners) {
            if owner.is_some_and(|owner| component[owner] != component[free]) {
                loose.iter().try_for_each(|&x| self.remove(x, value))?;
            }
        }
        let has_joined = loose.iter().any(|&x| self.size(x) < count as u64);
        Ok(if has_joined {
            Status::Unsure
        } else {
            Status::Stable
        })
    }
}
