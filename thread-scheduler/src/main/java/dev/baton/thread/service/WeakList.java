package dev.baton.thread.service;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.function.Consumer;

/** Objects that it does not keep alive, in the order in which they came. Its user guards it. */
public final class WeakList<T> {
  private final Map<T, Long> places = new WeakHashMap<>();
  private long added;

  public void add(T member) {
    places.put(member, added++);
  }

  public void remove(T member) {
    places.remove(member);
  }

  /** In no order, which saves sorting. */
  public void forEach(Consumer<T> action) {
    places.keySet().forEach(action);
  }

  public List<T> snapshot() {
    List<T> members = new ArrayList<>(places.keySet());
    members.sort(Comparator.comparing(places::get));
    return members;
  }
}
