//! On x86-64, all generated functions share one frame on the processor's stack.
//!
//! Cranelift begins each function by making a frame and saving registers, and undoes that before each
//! tail call. Our functions are short and never return to one another, so that is a fifth of their
//! instructions, and all of it wasted. Instead [`enter`] saves the registers and makes a frame large
//! enough for any function, [`leave`] undoes that, and [`trim`] cuts the rest out of the code.
//!
//! Cranelift addresses a frame from the stack pointer upwards, so no other instruction has to change.

use std::arch::naked_asm;

use crate::machine::Machine;
use crate::machine::stack::FrameRef;
use crate::term::Cell;

/// In bytes. It is less than a page, so the stack needs no probing.
const FRAME: usize = 3072;

/// `push rbp; mov rbp, rsp`, and `mov rsp, rbp; pop rbp`.
const OPEN: [u8; 4] = [0x55, 0x48, 0x89, 0xe5];
const CLOSE: [u8; 4] = [0x48, 0x89, 0xec, 0x5d];
const BREAKPOINT: u8 = 0xcc;

/// Jumps to `code`, with the machine in the pinned register. The first six parameters are already in
/// the registers where the `tail` convention wants them.
///
/// # Safety
///
/// `code` is a trimmed function, whose needs the machine meets.
#[unsafe(naked)]
pub unsafe extern "sysv64" fn enter(
    heap_top: Cell,
    frame: FrameRef,
    first: Cell,
    second: Cell,
    third: Cell,
    fourth: Cell,
    machine: *mut Machine,
    code: usize,
) -> usize {
    naked_asm!(
        "push rbp", "mov rbp, rsp",
        "push rbx", "push r12", "push r13", "push r14", "push r15",
        "sub rsp, {frame} + 8",
        "mov r15, [rbp + 16]",
        "jmp [rbp + 24]",
        frame = const FRAME,
    )
}

/// Returns `status` from [`enter`].
///
/// # Safety
///
/// Only a trimmed function may come here, by a tail call.
#[unsafe(naked)]
pub unsafe extern "sysv64" fn leave(status: usize) -> usize {
    naked_asm!(
        "mov rax, rdi",
        "add rsp, {frame} + 8",
        "pop r15", "pop r14", "pop r13", "pop r12", "pop rbx", "pop rbp",
        "ret",
        frame = const FRAME,
    )
}

/// Moves each tail call's jump back over its epilogue, and returns the length of the prologue, which is
/// to be skipped. `call_ends` are the offsets just after each call, of either kind. `None` if the
/// frame is too large, or the code is not as expected: then it must not run.
pub fn trim(code: &mut [u8], call_ends: impl Iterator<Item = usize>) -> Option<usize> {
    let (prologue, epilogue) = read_prologue(code)?;
    for end in call_ends {
        // A jump to a register is two bytes, after a prefix if the register is r8 or above.
        let jump = match code[..end] {
            [.., 0x41, 0xff, 0xe0..=0xe7] => end - 3,
            [.., 0xff, 0xe0..=0xe7] => end - 2,
            [.., 0xff, 0xd0..=0xd7] => continue,
            _ => return None,
        };
        let start = code[..jump].strip_suffix(&epilogue[..])?.len();
        code.copy_within(jump..end, start);
        code[end - epilogue.len()..end].fill(BREAKPOINT);
    }
    Some(prologue)
}

/// The length of the function's prologue, and the epilogue that undoes it.
fn read_prologue(code: &[u8]) -> Option<(usize, Vec<u8>)> {
    let mut rest = code.strip_prefix(&OPEN)?;
    // `sub rsp, size` is undone by `add rsp, size`.
    let (size, free) = match *rest {
        [0x48, 0x83, 0xec, size, ..] => (size.into(), vec![0x48, 0x83, 0xc4, size]),
        [0x48, 0x81, 0xec, a, b, c, d, ..] => (
            u32::from_le_bytes([a, b, c, d]) as usize,
            vec![0x48, 0x81, 0xc4, a, b, c, d],
        ),
        _ => (0, Vec::new()),
    };
    rest = &rest[free.len()..];
    let mut epilogue = Vec::new();
    // `mov [rsp + offset], register` is undone by the same bytes with the opcode of a load.
    while let [prefix, 0x89, operands, 0x24, ..] = *rest
        && let (0x48, 3, 4) | (0x4c, 4..=6, 4) = (prefix, operands >> 3 & 7, operands & 7)
    {
        let offset_bytes = *[0, 1, 4].get(usize::from(operands >> 6))?;
        epilogue.extend([prefix, 0x8b]);
        epilogue.extend(&rest[2..4 + offset_bytes]);
        rest = &rest[4 + offset_bytes..];
    }
    epilogue.extend(free.into_iter().chain(CLOSE));
    (size <= FRAME).then_some((code.len() - rest.len(), epilogue))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A frame of 16 bytes that saves rbx and r12, around `body`, and then `jmp r10`.
    fn function(body: &[u8]) -> Vec<u8> {
        let prologue = [
            0x48, 0x83, 0xec, 16, 0x48, 0x89, 0x1c, 0x24, 0x4c, 0x89, 0x64, 0x24, 8,
        ];
        let epilogue = [
            0x48, 0x8b, 0x1c, 0x24, 0x4c, 0x8b, 0x64, 0x24, 8, 0x48, 0x83, 0xc4, 16,
        ];
        [
            &OPEN[..],
            &prologue,
            body,
            &epilogue,
            &CLOSE,
            &[0x41, 0xff, 0xe2],
        ]
        .concat()
    }

    #[test]
    fn a_jump_takes_the_place_of_its_epilogue() {
        let call = [0xff, 0xd0];
        let mut code = function(&call);
        let ends = [19, code.len()];
        assert_eq!(trim(&mut code, ends.into_iter()), Some(17));
        assert_eq!(code[17..23], [0xff, 0xd0, 0x41, 0xff, 0xe2, BREAKPOINT]);
    }

    #[test]
    fn an_unexpected_epilogue_is_refused() {
        let mut code = function(&[]);
        code[18] = 0x89;
        let end = code.len();
        assert_eq!(trim(&mut code, [end].into_iter()), None);
    }
}
