package dev.silt.core.expression;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;

/** Scala's collections from Java's, and back. */
public final class Scala {
    private Scala() {}

    public static <T> Seq<T> seq(Collection<? extends T> items) {
        return CollectionConverters.asScala(List.<T>copyOf(items)).toList();
    }

    public static <T> List<T> list(scala.collection.Seq<T> items) {
        return CollectionConverters.asJava(items.toVector());
    }

    public static <T> Stream<T> stream(Seq<T> items) {
        return CollectionConverters.asJava(items).stream();
    }

    public static <V> scala.collection.immutable.Map<String, V> map(Map<String, V> entries) {
        return scala.collection.immutable.Map.from(CollectionConverters.asScala(entries));
    }
}
