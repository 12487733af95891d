package veilfit;

import java.util.Collection;
import java.util.List;

/** An owner's baskets, in the clear. */
public final class Baskets extends Resource {
    static {
        Native.bind(Baskets.class);
    }

    private Baskets(long id) {
        super(id);
    }

    /** No baskets yet. */
    public static native Baskets create(BasketSchema schema);

    /** Adds a basket of the schema's items. A repeated item counts once, and a basket may be empty. */
    public void add(Collection<String> items) {
        addNames(items.toArray(String[]::new));
    }

    /** The items of one basket, sorted. */
    public List<String> get(int index) {
        return List.of(names(index));
    }

    /** The number of baskets. */
    public native int size();

    private native void addNames(String[] items);

    private native String[] names(int index);
}
