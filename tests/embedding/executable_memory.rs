//! An engine in a process that may not make memory executable.

use std::collections::BTreeMap;
use std::env;
use std::process::Command;

use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule,
};

use crate::{ask, each_tier, loaded};

/// From now on, this thread's requests for executable pages fail.
fn give_up_executable_memory() {
    let executable = libc::PROT_EXEC as u64;
    let has_bit = SeccompCmpOp::MaskedEq(executable);
    let condition = SeccompCondition::new(2, SeccompCmpArgLen::Dword, has_bit, executable);
    let rules = vec![SeccompRule::new(vec![condition.unwrap()]).unwrap()];
    let calls =
        BTreeMap::from([libc::SYS_mmap, libc::SYS_mprotect].map(|call| (call, rules.clone())));
    let refuse = SeccompAction::Errno(libc::EACCES as u32);
    let filter = SeccompFilter::new(
        calls,
        SeccompAction::Allow,
        refuse,
        env::consts::ARCH.try_into().unwrap(),
    );
    seccompiler::apply_filter(&BpfProgram::try_from(filter.unwrap()).unwrap()).unwrap();
}

fn compute_in_each_tier() {
    each_tier(|builder| {
        let program =
            "sum(0, S, S) :- !. sum(N, S0, S) :- S1 is S0 + N, M is N - 1, sum(M, S1, S).";
        assert_eq!(
            ask(&mut loaded(builder, program), "sum(10000, 0, S)"),
            "S = 50005000"
        );
    });
}

/// A first refusal holds for the whole process, so this test starts one for itself.
#[test]
fn it_interprets_if_it_is_refused_from_the_start() {
    const MARK: &str = "HORNLET_TEST_ALONE";
    if env::var_os(MARK).is_some() {
        give_up_executable_memory();
        return compute_in_each_tier();
    }
    let mut alone = Command::new(env::current_exe().unwrap());
    let output = alone
        .arg("refused_from_the_start")
        .env(MARK, "1")
        .output()
        .unwrap();
    assert!(
        String::from_utf8_lossy(&output.stdout).contains("ok. 1 passed"),
        "{output:?}"
    );
}

#[test]
fn it_interprets_if_it_is_refused_later() {
    let on_its_own_thread = std::thread::spawn(|| {
        compute_in_each_tier();
        give_up_executable_memory();
        compute_in_each_tier();
    });
    on_its_own_thread.join().unwrap();
}
