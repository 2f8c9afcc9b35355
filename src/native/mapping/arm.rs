//! Making new instructions visible to every core of an ARM processor.
//!
//! Its instruction caches do not follow stores, so the architecture asks for two steps. The core that
//! wrote the code cleans its data cache and invalidates the instruction caches. Then each core that
//! will run the code must discard what it has already fetched.
//!
//! Another thread may reach new code straight from older code, with a plain load of a point's
//! address. So the writer has the system interrupt every thread before the address is published.
//! Returning from an interrupt discards what was fetched, and is a memory barrier too.

/// `None` if the system will not, in which case the code must not run.
pub fn synchronise(code: &[u8]) -> Option<()> {
    flush_caches(code);
    interrupt_every_thread().then_some(())
}

#[cfg(target_os = "linux")]
fn flush_caches(code: &[u8]) {
    use std::arch::asm;

    let cache_type: usize;
    // SAFETY: Linux lets a program read this register, or emulates the read.
    unsafe {
        asm!("mrs {}, ctr_el0", out(reg) cache_type, options(nomem, nostack, preserves_flags))
    };
    // Each field is the logarithm of the number of 4-byte words in the smallest line.
    let lines = |field: u32| {
        let (size, start) = (4 << (cache_type >> field & 0xf), code.as_ptr().addr());
        (start / size * size..start + code.len()).step_by(size)
    };
    // SAFETY: every line is in the pages of `code`, and these instructions change no value in memory.
    unsafe {
        for line in lines(16) {
            asm!("dc cvau, {}", in(reg) line, options(nostack, preserves_flags));
        }
        asm!("dsb ish", options(nostack, preserves_flags));
        for line in lines(0) {
            asm!("ic ivau, {}", in(reg) line, options(nostack, preserves_flags));
        }
        asm!("dsb ish", "isb", options(nostack, preserves_flags));
    }
}

/// It needs Linux 4.16.
#[cfg(target_os = "linux")]
fn interrupt_every_thread() -> bool {
    use libc::{
        MEMBARRIER_CMD_PRIVATE_EXPEDITED_SYNC_CORE as SYNCHRONISE,
        MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED_SYNC_CORE as REGISTER,
    };

    // SAFETY: these commands take no pointer.
    let ask =
        |command: libc::c_int| unsafe { libc::syscall(libc::SYS_membarrier, command, 0, 0) } == 0;
    // The first call in a process fails, until it has registered.
    ask(SYNCHRONISE) || ask(REGISTER) && ask(SYNCHRONISE)
}

#[cfg(target_os = "macos")]
fn flush_caches(code: &[u8]) {
    unsafe extern "C" {
        fn sys_icache_invalidate(start: *const u8, length: usize);
    }
    // SAFETY: the range is mapped.
    unsafe { sys_icache_invalidate(code.as_ptr(), code.len()) };
}

/// macOS has no call for this. But to read a thread's registers, it must stop the thread.
#[cfg(target_os = "macos")]
fn interrupt_every_thread() -> bool {
    use mach2::kern_return::KERN_SUCCESS;
    use mach2::mach_port::mach_port_deallocate;
    use mach2::task::task_threads;
    use mach2::thread_state::thread_get_register_pointer_values;
    use mach2::traps::mach_task_self;
    use mach2::vm::mach_vm_deallocate;

    // SAFETY: each pointer is to a local of the size that the call is told. `task_threads` gives us
    // an array of `count` ports, and each port and the array are released once.
    unsafe {
        let (task, mut array, mut count) = (mach_task_self(), std::ptr::null_mut(), 0);
        if task_threads(task, &raw mut array, &raw mut count) != KERN_SUCCESS {
            return false;
        }
        let threads = std::slice::from_raw_parts(array, count as usize);
        for &thread in threads {
            let (mut stack, mut registers) = (0, [0; 128]);
            let mut length = registers.len();
            // This fails for a thread that has just ended, which needs no barrier.
            thread_get_register_pointer_values(
                thread,
                &raw mut stack,
                &raw mut length,
                registers.as_mut_ptr(),
            );
            mach_port_deallocate(task, thread);
        }
        mach_vm_deallocate(task, array.addr() as u64, size_of_val(threads) as u64);
    }
    true
}
