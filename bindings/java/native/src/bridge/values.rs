//! The traits by which a Rust type is a Java type, and their meaning for numbers and strings.

use jni::objects::JObject;
use jni::{Env, JValueOwned};
use veilfit::ErrorKind;

use super::{Failure, Result};

/// A type that a native method can take or give.
pub trait Typed<'local> {
    type Raw: Default + Into<JValueOwned<'local>>;

    /// Its part of a JNI signature.
    fn descriptor() -> String;
}

pub trait FromJava<'local>: Typed<'local> + Sized {
    /// `name` says in an error which argument this was.
    fn from_java(env: &mut Env<'local>, raw: &Self::Raw, name: &str) -> Result<Self>;
}

pub trait IntoJava<'local>: Typed<'local> {
    fn into_java(self, env: &mut Env<'local>) -> Result<Self::Raw>;
}

/// A type that is an object in Java.
pub trait Object {
    /// The name that `FindClass` takes.
    fn class() -> String;
}

pub trait FromObject: Object + Sized {
    /// Needs an instance of the class, not null.
    fn from_object(env: &mut Env, object: &JObject) -> Result<Self>;
}

pub trait IntoObject: Object {
    fn into_object<'local>(self, env: &mut Env<'local>) -> Result<JObject<'local>>;
}

impl<'local, T: Object> Typed<'local> for T {
    type Raw = JObject<'local>;

    fn descriptor() -> String {
        let class = T::class();
        if class.starts_with('[') { class } else { format!("L{class};") }
    }
}

impl<'local, T: FromObject> FromJava<'local> for T {
    fn from_java(env: &mut Env<'local>, object: &JObject<'local>, name: &str) -> Result<Self> {
        if object.is_null() { Err(Failure::null(name)) } else { T::from_object(env, object) }
    }
}

impl<'local, T: IntoObject> IntoJava<'local> for T {
    fn into_java(self, env: &mut Env<'local>) -> Result<JObject<'local>> {
        self.into_object(env)
    }
}

/// `None` is null.
impl<T: Object> Object for Option<T> {
    fn class() -> String {
        T::class()
    }
}

impl<T: IntoObject> IntoObject for Option<T> {
    fn into_object<'local>(self, env: &mut Env<'local>) -> Result<JObject<'local>> {
        self.map_or(Ok(JObject::null()), |value| value.into_object(env))
    }
}

/// Java has no unsigned numbers, so a negative one is refused, and so is one too large for Java.
macro_rules! primitives {
    ($($type:ty => $raw:ty, $descriptor:literal;)+) => {$(
        impl Typed<'_> for $type {
            type Raw = $raw;

            fn descriptor() -> String {
                $descriptor.into()
            }
        }

        impl FromJava<'_> for $type {
            fn from_java(_: &mut Env, raw: &$raw, name: &str) -> Result<Self> {
                let negative = |_| Failure::new(ErrorKind::InvalidArgument, format!("{name} is negative"));
                Self::try_from(*raw).map_err(negative)
            }
        }

        impl IntoJava<'_> for $type {
            fn into_java(self, _: &mut Env) -> Result<$raw> {
                <$raw>::try_from(self).map_err(|_| Failure::new(ErrorKind::Range, "the result is too large for Java"))
            }
        }
    )+};
}

primitives! {
    () => (), "V";
    bool => bool, "Z";
    i32 => i32, "I";
    u32 => i32, "I";
    usize => i32, "I";
    i64 => i64, "J";
    u64 => i64, "J";
    f64 => f64, "D";
}

// Strings cross as UTF-16. The `jni` crate offers only Java's modified UTF-8, and mends bad input unasked.

impl Object for String {
    fn class() -> String {
        "java/lang/String".into()
    }
}

impl Object for &str {
    fn class() -> String {
        String::class()
    }
}

impl FromObject for String {
    #[allow(unsafe_code)]
    fn from_object(env: &mut Env, string: &JObject) -> Result<Self> {
        let env = env.get_raw();
        let string = string.as_raw();
        // SAFETY: `env` is this thread's, `string` is a live String, and the buffer has its length.
        let units = unsafe {
            let len = ((**env).v1_1.GetStringLength)(env, string);
            let mut units = vec![0; len as usize];
            ((**env).v1_2.GetStringRegion)(env, string, 0, len, units.as_mut_ptr());
            units
        };
        Self::from_utf16(&units).map_err(|_| Failure::new(ErrorKind::InvalidArgument, "a string has a lone surrogate"))
    }
}

impl IntoObject for &str {
    #[allow(unsafe_code)]
    fn into_object<'local>(self, env: &mut Env<'local>) -> Result<JObject<'local>> {
        let units: Vec<_> = self.encode_utf16().collect();
        let len = units.len().into_java(env)?;
        let raw = env.get_raw();
        // SAFETY: `raw` is this thread's, the buffer has `len` units, and the result is a new local reference.
        let string = unsafe { JObject::from_raw(env, ((**raw).v1_1.NewString)(raw, units.as_ptr(), len)) };
        if string.is_null() { Err(jni::errors::Error::JavaException.into()) } else { Ok(string) }
    }
}

impl IntoObject for String {
    fn into_object<'local>(self, env: &mut Env<'local>) -> Result<JObject<'local>> {
        self.as_str().into_object(env)
    }
}
