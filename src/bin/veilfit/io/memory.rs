//! Makes running out of memory a failure like any other: one line and exit code 1, where Rust would abort.

use std::alloc::{GlobalAlloc, Layout, System};
use std::io::{Write, stderr};

struct SystemOrExit;

#[global_allocator]
static ALLOCATOR: SystemOrExit = SystemOrExit;

// SAFETY: each call goes to the system's allocator as it came, and nothing here unwinds.
#[expect(unsafe_code, reason = "stable Rust has no other hook for a failed allocation")]
unsafe impl GlobalAlloc for SystemOrExit {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        granted(unsafe { System.alloc(layout) }, layout.size())
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        granted(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        granted(unsafe { System.realloc(block, layout, size) }, size)
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }
}

/// Allocates nothing. Results are written only once all are computed, so there is none to take back.
fn granted(block: *mut u8, size: usize) -> *mut u8 {
    if block.is_null() {
        // The lock is kept to the end, so that other threads that fail add no line.
        let mut out = stderr().lock();
        _ = writeln!(out, "error: out of memory: the system refused {size} more bytes for these files");
        std::process::exit(1);
    }
    block
}
