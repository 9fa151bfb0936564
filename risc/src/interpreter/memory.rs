//! The program's address space.
//!
//! The host reserves all of it, readable and writable, so no 32-bit address can harm the host. A
//! table says which pages the program has mapped, so that a wild access is found all the same.

use std::ops::Range;

use solder_parfait::Layout;

const PAGE_SHIFT: u32 = 12;
pub const PAGE_BYTES: u32 = 1 << PAGE_SHIFT;
const PAGE_COUNT: usize = 1 << (32 - PAGE_SHIFT);
/// With room for a structure that starts at the last address.
const RESERVED_BYTES: usize = (1 << 32) + (1 << 16);
/// Where `find_free` looks, from the top down. As on ARM Linux, these addresses start out negative.
const MAPPABLE_PAGES: Range<usize> = 0x0400_0000 >> PAGE_SHIFT..0xb700_0000 >> PAGE_SHIFT;

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
pub enum Page {
    Free,
    /// Mapped, with no access.
    Reserved,
    Usable,
}

/// A type for which any bits will do.
pub trait Plain: Copy {}
impl Plain for u8 {}
impl Plain for u16 {}
impl Plain for u32 {}
impl Plain for u64 {}
impl Plain for f64 {}

pub struct Memory {
    pub layout: Layout,
    base: *mut u8,
    pages: Box<[Page; PAGE_COUNT]>,
}

impl Memory {
    pub fn new(layout: Layout) -> Memory {
        let (access, flags) =
            (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE);
        // SAFETY: a new anonymous mapping touches no existing memory.
        let base = unsafe { libc::mmap(std::ptr::null_mut(), RESERVED_BYTES, access, flags, -1, 0) };
        assert!(base != libc::MAP_FAILED, "the interpreter needs 4 GiB of address space");
        let Ok(pages) = vec![Page::Free; PAGE_COUNT].try_into() else { unreachable!("the lengths are equal") };
        Memory { layout, base: base.cast(), pages }
    }

    /// The mapping, for quick access. It is valid as long as `self`.
    pub fn view(&self) -> View<'_> {
        View { base: self.base, pages: &self.pages }
    }

    pub fn read<T: Plain>(&self, address: u32) -> T {
        self.view().read(address)
    }

    pub fn write<T: Plain>(&mut self, address: u32, value: T) {
        self.view().write(address, value);
    }

    pub fn read_word(&self, address: u32) -> u64 {
        self.view().read_word(self.layout, address)
    }

    pub fn write_word(&mut self, address: u32, word: u64) {
        self.view().write_word(self.layout, address, word);
    }

    /// Gives the address that follows them.
    pub fn write_words(&mut self, address: u32, words: impl IntoIterator<Item = u64>) -> u32 {
        words.into_iter().fold(address, |address, word| {
            self.write_word(address, word);
            address + self.layout.word_bytes
        })
    }

    pub fn bytes(&self, address: u32, length: u32) -> Option<&[u8]> {
        // SAFETY: a usable range lies inside the reservation.
        let slice = || unsafe { std::slice::from_raw_parts(self.view().pointer(address), length as usize) };
        self.is_usable(address, length).then(slice)
    }

    pub fn write_bytes(&mut self, address: u32, bytes: &[u8]) {
        assert!(address as usize + bytes.len() <= RESERVED_BYTES);
        // SAFETY: just checked, and `bytes` cannot borrow from `self`.
        unsafe { self.view().pointer(address).copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) }
    }

    pub fn is_usable(&self, address: u32, length: u32) -> bool {
        let pages = self.pages.get(pages_of(address, length));
        length == 0 || pages.is_some_and(|pages| pages.iter().all(|&page| page == Page::Usable))
    }

    pub fn is_free(&self, address: u32, length: u32) -> bool {
        self.pages.get(pages_of(address, length)).is_some_and(|pages| pages.iter().all(|&page| page == Page::Free))
    }

    pub fn map(&mut self, address: u32, length: u32) {
        self.mark(address, length, Page::Usable);
    }

    /// The range must end within the address space.
    pub fn mark(&mut self, address: u32, length: u32, page: Page) {
        self.pages[pages_of(address, length)].fill(page);
    }

    pub fn find_free(&self, length: u32) -> Option<u32> {
        let count = pages_of(0, length).len();
        let mut end = MAPPABLE_PAGES.end;
        loop {
            let start = end.checked_sub(count).filter(|&start| start >= MAPPABLE_PAGES.start)?;
            match self.pages[start..end].iter().position(|&page| page != Page::Free) {
                Some(taken) => end = start + taken,
                None => return Some((start << PAGE_SHIFT) as u32),
            }
        }
    }

    /// Zeroes whole pages, and gives their memory back to the host, whose pages may be larger.
    pub fn clear(&mut self, address: u32, length: u32) {
        let pages = pages_of(address, length);
        assert!(pages.end <= PAGE_COUNT);
        let (start, end) = (pages.start << PAGE_SHIFT, pages.end << PAGE_SHIFT);
        // SAFETY: every range here lies inside the reservation.
        unsafe {
            let host_page = libc::sysconf(libc::_SC_PAGESIZE) as usize;
            let inner_start = start.next_multiple_of(host_page).min(end);
            let inner_end = (end - end % host_page).max(inner_start);
            self.base.add(start).write_bytes(0, inner_start - start);
            self.base.add(inner_end).write_bytes(0, end - inner_end);
            libc::madvise(self.base.add(inner_start).cast(), inner_end - inner_start, libc::MADV_DONTNEED);
        }
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        // SAFETY: every `View` has ended.
        unsafe { libc::munmap(self.base.cast(), RESERVED_BYTES) };
    }
}

fn pages_of(address: u32, length: u32) -> Range<usize> {
    address as usize >> PAGE_SHIFT..(address as usize + length as usize).div_ceil(PAGE_BYTES as usize)
}

#[derive(Clone, Copy)]
pub struct View<'a> {
    base: *mut u8,
    pages: &'a [Page; PAGE_COUNT],
}

impl View<'_> {
    #[inline(always)]
    pub fn is_usable(self, address: u32) -> bool {
        self.pages[(address >> PAGE_SHIFT) as usize] as u8 == Page::Usable as u8
    }

    #[inline(always)]
    pub fn pointer(self, address: u32) -> *mut u8 {
        self.base.wrapping_add(address as usize)
    }

    /// Reads any address, mapped or not.
    #[inline(always)]
    pub fn read<T: Plain>(self, address: u32) -> T {
        // SAFETY: the reservation covers every address, with room to spare.
        unsafe { self.pointer(address).cast::<T>().read_unaligned() }
    }

    #[inline(always)]
    pub fn write<T: Plain>(self, address: u32, value: T) {
        // SAFETY: as in `read`. No slice of the memory is alive while the program runs.
        unsafe { self.pointer(address).cast::<T>().write_unaligned(value) }
    }

    /// Extends it with zeros.
    #[inline(always)]
    pub fn read_word(self, layout: Layout, address: u32) -> u64 {
        if layout.word_bytes == 4 { self.read::<u32>(address).into() } else { self.read(address) }
    }

    #[inline(always)]
    pub fn write_word(self, layout: Layout, address: u32, word: u64) {
        if layout.word_bytes == 4 { self.write(address, word as u32) } else { self.write(address, word) }
    }
}
