package veilfit;

import java.io.Serializable;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;

/** The public list of items that baskets may hold. */
public final class BasketSchema extends Handle implements Serializable {
    private static final long serialVersionUID = 1;

    static {
        Native.bind(BasketSchema.class);
    }

    private BasketSchema(long id) {
        super(id);
    }

    /** Takes 1 to 65,536 item names, and sorts them by their UTF-8 bytes. */
    public static BasketSchema create(Collection<String> items) {
        return create(items.toArray(String[]::new));
    }

    /** The item names, sorted. */
    public List<String> items() {
        return List.of(itemNames());
    }

    /** The most baskets in a collection: 10,000,000, or 2<sup>32</sup> divided by the items if that is less. */
    public native int maxBaskets();

    /** The saved form. */
    public native byte[] toBytes();

    /** Loads the saved form. */
    public static native BasketSchema fromBytes(byte[] bytes);

    static List<String> names(List<String> items, int[] places) {
        return Arrays.stream(places).mapToObj(items::get).toList();
    }

    private static native BasketSchema create(String[] items);

    private native String[] itemNames();

    @Override
    public boolean equals(Object other) {
        return other instanceof BasketSchema that && items().equals(that.items());
    }

    @Override
    public int hashCode() {
        return items().hashCode();
    }

    private Object writeReplace() {
        return Saved.Kind.BASKET_SCHEMA.of(toBytes());
    }
}
