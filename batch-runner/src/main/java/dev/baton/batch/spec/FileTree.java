package dev.baton.batch.spec;

import dev.baton.batch.system.FileNames;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The paths that jobs declare, as a tree. Two spellings of a path, also through a link to a folder,
 * are one node. Not thread-safe.
 */
final class FileTree {
  static final int NO_JOB = -1;

  /** A file or a folder. */
  static final class Node {
    final @Nullable Node parent;

    /** The position of the job whose output this is. */
    int writer = NO_JOB;

    /** Whether a job of a list reads it. */
    boolean read;

    private @Nullable Map<String, Node> children;

    private Node(@Nullable Node parent) {
      this.parent = parent;
    }

    boolean isLeaf() {
      return children == null;
    }

    private Node child(String name) {
      if (children == null) {
        children = new HashMap<>(2);
      }
      return children.computeIfAbsent(name, unused -> new Node(this));
    }

    /** The nearest node, from this one upwards, that meets the condition. */
    @Nullable Node above(Predicate<Node> condition) {
      Node node = this;
      while (node != null && !condition.test(node)) {
        node = node.parent;
      }
      return node;
    }

    /** Visits all below this node, each with its path if this node's is {@code path}. */
    void below(String path, BiConsumer<String, Node> visitor) {
      if (children != null) {
        children.forEach(
            (name, child) -> {
              visitor.accept(path + "/" + name, child);
              child.below(path + "/" + name, visitor);
            });
      }
    }
  }

  private final Path directory;
  private final Node root = new Node(null);
  private final Map<String, Node> folders = new HashMap<>();

  FileTree(Path directory) {
    this.directory = directory;
  }

  /** The node of a path. If its last name is a link, that is the link's own node. */
  Node node(String path) {
    int slash = path.lastIndexOf('/');
    String name = path.substring(slash + 1);
    return name.isEmpty() || name.equals(".") || name.equals("..")
        ? target(path)
        : folders.computeIfAbsent(path.substring(0, slash + 1), this::target).child(name);
  }

  boolean isLink(String path) {
    return Files.isSymbolicLink(directory.resolve(FileNames.path(path)));
  }

  /** The node that a path leads to, through all links. */
  Node target(String path) {
    Node node = root;
    for (Path name : FileNames.canonical(directory.resolve(FileNames.path(path)))) {
      node = node.child(FileNames.text(name));
    }
    return node;
  }
}
