//! Vectors, as Java arrays. They are copied, so no array stays pinned while the library works.

use jni::JNIEnv;
use jni::objects::{JObject, JObjectArray, JPrimitiveArray};
use zeroize::Zeroize;

use super::{FromJava, FromObject, IntoJava, IntoObject, Object, Result, Secret, Typed};

/// A number whose arrays have the same bits in both languages.
pub trait Primitive: Sized + Zeroize {
    const ARRAY: &str;

    fn read(env: &mut JNIEnv, array: &JObject) -> Result<Vec<Self>>;

    fn write<'local>(env: &mut JNIEnv<'local>, values: &[Self]) -> Result<JObject<'local>>;
}

macro_rules! primitive_arrays {
    ($($type:ty => $raw:ty, $class:literal, $new:ident, $get:ident, $set:ident;)+) => {$(
        impl Primitive for $type {
            const ARRAY: &str = $class;

            fn read(env: &mut JNIEnv, array: &JObject) -> Result<Vec<Self>> {
                let array: &JPrimitiveArray<$raw> = array.into();
                let mut values = vec![Self::default(); env.get_array_length(array)? as usize];
                env.$get(array, 0, bytemuck::cast_slice_mut(&mut values))?;
                Ok(values)
            }

            fn write<'local>(env: &mut JNIEnv<'local>, values: &[Self]) -> Result<JObject<'local>> {
                let len = values.len().into_java(env)?;
                let array = env.$new(len)?;
                env.$set(&array, 0, bytemuck::cast_slice(values))?;
                Ok(array.into())
            }
        }

        impl Object for Vec<$type> {
            fn class() -> String {
                $class.into()
            }
        }

        impl FromObject for Vec<$type> {
            fn from_object(env: &mut JNIEnv, array: &JObject) -> Result<Self> {
                Primitive::read(env, array)
            }
        }

        impl IntoObject for Vec<$type> {
            fn into_object<'local>(self, env: &mut JNIEnv<'local>) -> Result<JObject<'local>> {
                Primitive::write(env, &self)
            }
        }
    )+};
}

primitive_arrays! {
    u8 => i8, "[B", new_byte_array, get_byte_array_region, set_byte_array_region;
    i32 => i32, "[I", new_int_array, get_int_array_region, set_int_array_region;
    i64 => i64, "[J", new_long_array, get_long_array_region, set_long_array_region;
    f64 => f64, "[D", new_double_array, get_double_array_region, set_double_array_region;
}

impl<T: Primitive> Object for Secret<T> {
    fn class() -> String {
        T::ARRAY.into()
    }
}

impl<T: Primitive> FromObject for Secret<T> {
    fn from_object(env: &mut JNIEnv, array: &JObject) -> Result<Self> {
        T::read(env, array).map(Self::new)
    }
}

impl<T: Primitive> IntoObject for Secret<T> {
    fn into_object<'local>(self, env: &mut JNIEnv<'local>) -> Result<JObject<'local>> {
        T::write(env, &self)
    }
}

/// Places and counts are an `int[]`.
impl Object for Vec<usize> {
    fn class() -> String {
        i32::ARRAY.into()
    }
}

impl IntoObject for Vec<usize> {
    fn into_object<'local>(self, env: &mut JNIEnv<'local>) -> Result<JObject<'local>> {
        self.into_iter().map(|value| value.into_java(env)).collect::<Result<Vec<_>>>()?.into_object(env)
    }
}

impl<T: Object> Object for Vec<T> {
    fn class() -> String {
        format!("[{}", T::descriptor())
    }
}

impl<T: FromObject> FromObject for Vec<T> {
    fn from_object(env: &mut JNIEnv, array: &JObject) -> Result<Self> {
        let array: &JObjectArray = array.into();
        let element = |env: &mut JNIEnv, place| {
            let object = env.get_object_array_element(array, place)?;
            let object = env.auto_local(object);
            T::from_java(env, &object, "an element")
        };
        let places = 0..env.get_array_length(array)?;
        places.map(|place| element(env, place).map_err(|failure| failure.at(place as usize))).collect()
    }
}

impl<T: IntoObject> IntoObject for Vec<T> {
    fn into_object<'local>(self, env: &mut JNIEnv<'local>) -> Result<JObject<'local>> {
        let len = self.len().into_java(env)?;
        let array = env.new_object_array(len, T::class(), JObject::null())?;
        for (place, value) in (0..).zip(self) {
            let object = value.into_object(env)?;
            env.set_object_array_element(&array, place, env.auto_local(object))?;
        }
        Ok(array.into())
    }
}
