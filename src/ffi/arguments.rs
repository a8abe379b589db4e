//! From C's pointers, structs and numbers to checked values, and back.

use std::borrow::Cow;
use std::ffi::CStr;
use std::ops::Range;
use std::ptr::NonNull;

use libc::{c_char, c_void};

use super::boundary::{Failure, FfiResult};
use super::result::TS_ERR_ARGUMENT;

/// A size outside this range means that `struct_size` was never set.
const STRUCT_SIZES: Range<usize> = 8..65_536;

/// A struct that begins with its `struct_size`.
///
/// # Safety
///
/// It is `repr(C)`, and any bytes make a valid value of it.
pub(super) unsafe trait Versioned: Sized {
    const NAME: &str;
    /// The bytes that hold pointers, none of which may be read in part.
    const POINTERS: Range<usize> = 0..0;
}

macro_rules! versioned {
    ($name:ident $(, pointers from $first:ident to $last:ident)?) => {
        // SAFETY: each use follows a `repr(C)` struct of numbers, raw pointers and optional functions.
        unsafe impl super::arguments::Versioned for $name {
            const NAME: &str = stringify!($name);
            $(const POINTERS: std::ops::Range<usize> =
                std::mem::offset_of!($name, $first)..std::mem::offset_of!($name, $last) + size_of::<usize>();)?
        }
    };
}
pub(super) use versioned;

/// An object that the library creates. The host holds a pointer to it, and never sees its fields.
pub(super) trait Opaque {}

/// A pointer from the host, as every entry point takes it.
///
/// Only C makes one, and C promises that it is null or points to what the header says for as long as the call lasts.
/// That promise is what makes the safe methods here sound. It says nothing of a length, so those that take one are unsafe.
#[repr(transparent)]
pub struct In<T>(*const T);

/// Like [`In`], for what the library writes.
#[repr(transparent)]
pub struct Out<T>(*mut T);

/// Like [`In`], for the pointer through which the host owns an [`Opaque`] object.
#[repr(transparent)]
pub struct Handle<T>(*mut T);

fn non_null<T>(pointer: *const T, name: &'static str) -> FfiResult<NonNull<T>> {
    NonNull::new(pointer.cast_mut()).ok_or(Failure::Null(name))
}

fn array<T>(pointer: *const T, count: usize, name: &'static str) -> FfiResult<NonNull<[T]>> {
    // An empty C++ vector has null for its data.
    let first = if count == 0 { NonNull::dangling() } else { non_null(pointer, name)? };
    if !first.is_aligned() || count > isize::MAX as usize / size_of::<T>() {
        return Err(Failure::Fixed(TS_ERR_ARGUMENT, "an array is misaligned, or its size is impossible"));
    }
    Ok(NonNull::slice_from_raw_parts(first, count))
}

fn struct_size<T: Versioned>(pointer: NonNull<T>) -> FfiResult<usize> {
    // SAFETY: the struct begins with its size.
    let size = unsafe { pointer.cast::<u32>().read_unaligned() } as usize;
    if !STRUCT_SIZES.contains(&size) {
        return Err(Failure::argument(format_args!("struct_size is {size}; set it to sizeof({})", T::NAME)));
    }
    Ok(size)
}

impl<T> In<T> {
    pub(super) const NULL: Self = Self(std::ptr::null());

    pub(super) fn is_null(&self) -> bool {
        self.0.is_null()
    }

    pub(super) fn get(&self, name: &'static str) -> FfiResult<&T>
    where
        T: Opaque,
    {
        // SAFETY: see the type.
        Ok(unsafe { non_null(self.0, name)?.as_ref() })
    }

    /// # Safety
    ///
    /// `count` is the one that the host gave with the pointer.
    pub(super) unsafe fn slice(&self, count: usize, name: &'static str) -> FfiResult<&[T]> {
        // SAFETY: see the type, and the caller's promise.
        Ok(unsafe { array(self.0, count, name)?.as_ref() })
    }

    /// A copy in which the fields that an older host lacks are 0.
    pub(super) fn read(&self, name: &'static str) -> FfiResult<T>
    where
        T: Versioned,
    {
        let pointer = non_null(self.0, name)?;
        let size = struct_size(pointer)?;
        let known = size.min(size_of::<T>());
        // SAFETY: the struct has the size that it states.
        if (known..size).any(|offset| unsafe { pointer.cast::<u8>().add(offset).read() } != 0) {
            return Err(Failure::argument(format_args!(
                "{} sets a field that this older library does not know",
                T::NAME
            )));
        }
        let whole_fields = known - known % if T::POINTERS.contains(&known) { size_of::<usize>() } else { 4 };
        // SAFETY: any bytes make a `T`, and both sides have at least `whole_fields` of them.
        unsafe {
            let mut copy: T = std::mem::zeroed();
            pointer.cast::<u8>().as_ptr().copy_to_nonoverlapping((&raw mut copy).cast(), whole_fields);
            Ok(copy)
        }
    }

    pub(super) fn read_unless_null(&self, name: &'static str) -> FfiResult<Option<T>>
    where
        T: Versioned,
    {
        (!self.is_null()).then(|| self.read(name)).transpose()
    }
}

impl In<c_void> {
    /// # Safety
    ///
    /// `size` is the one that the host gave with the pointer.
    pub(super) unsafe fn bytes(&self, size: usize, name: &'static str) -> FfiResult<&[u8]> {
        // SAFETY: see the type, and the caller's promise.
        Ok(unsafe { array(self.0.cast(), size, name)?.as_ref() })
    }
}

impl In<c_char> {
    /// A name from an INI file. It may be in that file's code page, if the game has read the file for itself.
    pub(super) fn ini_name(&self, manager: &crate::Manager, name: &'static str) -> FfiResult<Cow<'_, str>> {
        Ok(manager.decode_name(self.c_str(name)?.to_bytes()))
    }

    pub(super) fn text(&self, name: &'static str) -> FfiResult<Cow<'_, str>> {
        Ok(ts_sound_formats::ini::text(self.c_str(name)?.to_bytes()))
    }

    pub(super) fn path(&self, name: &'static str) -> FfiResult<&str> {
        let path = self.c_str(name)?;
        path.to_str().map_err(|_| Failure::argument(format_args!("the path {} is not UTF-8", path.to_string_lossy())))
    }

    fn c_str(&self, name: &'static str) -> FfiResult<&CStr> {
        // SAFETY: see the type.
        Ok(unsafe { CStr::from_ptr(non_null(self.0, name)?.as_ptr()) })
    }
}

impl<T: Opaque> Handle<T> {
    pub(super) const NULL: Self = Self(std::ptr::null_mut());

    pub(super) fn new(value: T) -> Self {
        Self(Box::into_raw(Box::new(value)))
    }

    pub(super) fn get(&self, name: &'static str) -> FfiResult<&T> {
        // SAFETY: see `In`.
        Ok(unsafe { non_null(self.0, name)?.as_ref() })
    }

    /// Takes back what [`Handle::new`] gave to the host.
    pub(super) fn into_box(self) -> Option<Box<T>> {
        // SAFETY: the host gives each such pointer back once.
        NonNull::new(self.0).map(|pointer| unsafe { Box::from_raw(pointer.as_ptr()) })
    }
}

// SAFETY: a handle is used as a shared reference, and at last as a box.
unsafe impl<T: Send + Sync> Send for Handle<T> {}

impl<T> Out<T> {
    pub(super) fn is_null(&self) -> bool {
        self.0.is_null()
    }

    /// Stores `none` and then, if it succeeds, what `make` gives. So the host never reads what was there before.
    pub(super) fn fill(&self, name: &'static str, none: T, make: impl FnOnce() -> FfiResult<T>) -> FfiResult {
        self.set(name, none)?;
        self.set(name, make()?)
    }

    pub(super) fn set(&self, name: &'static str, value: T) -> FfiResult {
        // SAFETY: see `In`.
        unsafe { non_null(self.0, name)?.write_unaligned(value) };
        Ok(())
    }

    /// Stores as much of what `make` gives as the host's struct has room for. `make` runs only if the struct is sound.
    pub(super) fn fill_struct(&self, name: &'static str, make: impl FnOnce() -> FfiResult<T>) -> FfiResult
    where
        T: Versioned,
    {
        const SIZE_FIELD: usize = size_of::<u32>();
        let pointer = non_null(self.0, name)?;
        let size = struct_size(pointer)?.min(size_of::<T>());
        let value = make()?;
        // SAFETY: both structs have at least `size` bytes.
        unsafe {
            let fields = (&raw const value).cast::<u8>().add(SIZE_FIELD);
            fields.copy_to_nonoverlapping(pointer.cast::<u8>().add(SIZE_FIELD).as_ptr(), size - SIZE_FIELD);
        }
        Ok(())
    }

    /// `count` elements of `E`, zeroed first, since the host's memory may hold no values yet.
    ///
    /// # Safety
    ///
    /// The host has said that there is room for that many.
    pub(super) unsafe fn zeroed<E: Zero>(&mut self, count: usize, name: &'static str) -> FfiResult<&mut [E]> {
        let mut elements = array(self.0.cast::<E>(), count, name)?;
        // SAFETY: see `In`, and the caller's promise. Zeroes make an `E`.
        unsafe {
            elements.cast::<E>().write_bytes(0, count);
            Ok(elements.as_mut())
        }
    }
}

/// # Safety
///
/// Zeroed memory is a value of it.
pub(super) unsafe trait Zero {}
// SAFETY: any bytes make a number.
unsafe impl Zero for u8 {}
// SAFETY: as above.
unsafe impl Zero for u64 {}
// SAFETY: as above.
unsafe impl Zero for [i16; 2] {}
// SAFETY: as above.
unsafe impl Zero for [f32; 2] {}

pub(super) fn finite(value: f32, name: &str) -> FfiResult<f32> {
    if value.is_finite() { Ok(value) } else { Err(Failure::argument(format_args!("{name} is {value}"))) }
}

/// The host's `user` pointer, which only ever goes back to the host.
#[derive(Clone, Copy)]
pub(super) struct User(*mut c_void);

// SAFETY: the header says that callbacks run on whichever thread makes a call.
unsafe impl Send for User {}
// SAFETY: as above; the pointer is never followed here.
unsafe impl Sync for User {}

impl User {
    pub(super) fn new(pointer: *mut c_void) -> Self {
        Self(pointer)
    }

    pub(super) fn get(self) -> *mut c_void {
        self.0
    }
}

/// A callback that the host must supply.
pub(super) fn required<F>(callback: Option<F>, name: &'static str) -> FfiResult<F> {
    callback.ok_or(Failure::Null(name))
}
