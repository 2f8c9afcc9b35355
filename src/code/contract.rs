//! The tier contract: what the interpreter, native code and the collector owe each other.
//!
//! Either tier can take over from the other at any step, so both must keep the machine in the same
//! shape. Each invariant below names what holds it: a *type*, an *assertion*, the *verifier*
//! (`machine/verify.rs`), or *stress* mode (`machine/stress.rs`), in which the script tests and the
//! random programs run.
//!
//! | | Invariant | Held by |
//! |-|-|-|
//! | 1 | A word has one meaning. | Types: `FrameRef`, `ChoiceRef`, `CutLevel`, `TrailMark`, `CodeAddress` and `ClauseSet` are no `Cell`s. |
//! | 2 | A stored point address names live code. | Type: `PointAddress::from_word` is `unsafe`. Verifier. |
//! | 3 | A `Branch` choice point has no continuation. | Type: its `Alternative` has none. Stress poisons the word. |
//! | 4 | While a `Det` builtin runs, the current frame and continuation are stale. | Assertion: `LocalStack` refuses to walk or push there, in either tier. |
//! | 5 | The slots in `Resume::live` hold terms. | Verifier. |
//! | 6 | Every heap cell, live or not, is a term below the top, since a young collection reads them all. Forwarding cells exist only during a copy. | Verifier. |
//! | 7 | The heap's boundary is the newest choice point's, except while everything is trailed. | Assertion at each transfer. |
//! | 8 | Native code stays within `Memory::SLACK` and the trail. | Stress checks canary words. |
//! | 9 | A side exit can repeat its step. | Stress forces exits, also halfway through a match. |
//! | 10 | What native code knows about a term ends at an assignment. | Type: `Held` keeps the original word beside the facts. Random programs. |
//! | 11 | A call reaches the current definition. | Forgetting an entry ends the slice of fuel, which stops a native loop. An inlined call tests the definition each time. Random programs. |
//! | 12 | Answers, errors and their places, choice points and inference counts agree. | Random programs. |
//!
//! Invariant 10 has a subtle cause. A variable can live in an argument of a compound term, and
//! `setarg/3` can overwrite that cell. A reference to it then leads to the new value, while a copy of
//! the old value does not. So both tiers must store and pass the same word, not merely an equal term.
