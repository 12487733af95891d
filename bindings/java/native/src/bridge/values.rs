//! The traits by which a Rust type is a Java type, and their meaning for numbers and strings.

use jni::JNIEnv;
use jni::objects::{JObject, JValueOwned};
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
    fn from_java(env: &mut JNIEnv<'local>, raw: &Self::Raw, name: &str) -> Result<Self>;
}

pub trait IntoJava<'local>: Typed<'local> {
    fn into_java(self, env: &mut JNIEnv<'local>) -> Result<Self::Raw>;
}

/// A type that is an object in Java.
pub trait Object {
    /// The name that `FindClass` takes.
    fn class() -> String;
}

pub trait FromObject: Object + Sized {
    /// Needs an instance of the class, not null.
    fn from_object(env: &mut JNIEnv, object: &JObject) -> Result<Self>;
}

pub trait IntoObject: Object {
    fn into_object<'local>(self, env: &mut JNIEnv<'local>) -> Result<JObject<'local>>;
}

impl<'local, T: Object> Typed<'local> for T {
    type Raw = JObject<'local>;

    fn descriptor() -> String {
        let class = T::class();
        if class.starts_with('[') { class } else { format!("L{class};") }
    }
}

impl<'local, T: FromObject> FromJava<'local> for T {
    fn from_java(env: &mut JNIEnv<'local>, object: &JObject<'local>, name: &str) -> Result<Self> {
        if object.is_null() { Err(Failure::null(name)) } else { T::from_object(env, object) }
    }
}

impl<'local, T: IntoObject> IntoJava<'local> for T {
    fn into_java(self, env: &mut JNIEnv<'local>) -> Result<JObject<'local>> {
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
    fn into_object<'local>(self, env: &mut JNIEnv<'local>) -> Result<JObject<'local>> {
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
            fn from_java(_: &mut JNIEnv, raw: &$raw, name: &str) -> Result<Self> {
                let negative = |_| Failure::new(ErrorKind::InvalidArgument, format!("{name} is negative"));
                Self::try_from(*raw).map_err(negative)
            }
        }

        impl IntoJava<'_> for $type {
            fn into_java(self, _: &mut JNIEnv) -> Result<$raw> {
                <$raw>::try_from(self).map_err(|_| Failure::new(ErrorKind::Range, "the result is too large for Java"))
            }
        }
    )+};
}

primitives! {
    () => (), "V";
    u32 => i32, "I";
    usize => i32, "I";
    i64 => i64, "J";
    u64 => i64, "J";
    f64 => f64, "D";
}

impl Typed<'_> for bool {
    type Raw = u8;

    fn descriptor() -> String {
        "Z".into()
    }
}

impl FromJava<'_> for bool {
    fn from_java(_: &mut JNIEnv, raw: &u8, _: &str) -> Result<Self> {
        Ok(*raw != 0)
    }
}

impl IntoJava<'_> for bool {
    fn into_java(self, _: &mut JNIEnv) -> Result<u8> {
        Ok(self.into())
    }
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
    fn from_object(env: &mut JNIEnv, string: &JObject) -> Result<Self> {
        let (env, string) = (env.get_raw(), string.as_raw());
        // SAFETY: `env` is this thread's, `string` is a live String, and the buffer has its length.
        let units = unsafe {
            let len = (**env).GetStringLength.expect("JNI 1.1")(env, string);
            let mut units = vec![0; len as usize];
            (**env).GetStringRegion.expect("JNI 1.2")(env, string, 0, len, units.as_mut_ptr());
            units
        };
        Self::from_utf16(&units).map_err(|_| Failure::new(ErrorKind::InvalidArgument, "a string has a lone surrogate"))
    }
}

impl IntoObject for &str {
    #[allow(unsafe_code)]
    fn into_object<'local>(self, env: &mut JNIEnv<'local>) -> Result<JObject<'local>> {
        let units: Vec<_> = self.encode_utf16().collect();
        let (len, env) = (units.len().into_java(env)?, env.get_raw());
        // SAFETY: `env` is this thread's, the buffer has `len` units, and the result is a new local reference.
        let string = unsafe { JObject::from_raw((**env).NewString.expect("JNI 1.1")(env, units.as_ptr(), len)) };
        if string.is_null() { Err(jni::errors::Error::JavaException.into()) } else { Ok(string) }
    }
}

impl IntoObject for String {
    fn into_object<'local>(self, env: &mut JNIEnv<'local>) -> Result<JObject<'local>> {
        self.as_str().into_object(env)
    }
}
