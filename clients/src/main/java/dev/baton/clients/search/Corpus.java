package dev.baton.clients.search;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.Executor;
import org.apache.lucene.document.Document;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.TextField;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexReader;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.index.NoMergePolicy;
import org.apache.lucene.index.Term;
import org.apache.lucene.search.BooleanClause.Occur;
import org.apache.lucene.search.BooleanQuery;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.TermQuery;
import org.apache.lucene.store.ByteBuffersDirectory;
import org.apache.lucene.store.Directory;

/** Generates documents and queries, whose words are as unevenly frequent as those of real text. */
final class Corpus {
  private static final String FIELD = "body";
  private static final int VOCABULARY = 20_000;
  private static final int WORDS_IN_DOCUMENT = 30;

  /** Queries use only so many of the commonest words, so that each matches in every segment. */
  private static final int QUERIED_WORDS = 500;

  /**
   * Words to draw from, commonest first. Each stands there as often as Zipf's law says: in inverse
   * proportion to its rank.
   */
  private static final String[] WORDS = zipfTable(1 << 17);

  private Corpus() {}

  static Document document(SplittableRandom random) {
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < WORDS_IN_DOCUMENT; i++) {
      text.append(WORDS[random.nextInt(WORDS.length)]).append(' ');
    }
    Document document = new Document();
    document.add(new TextField(FIELD, text.toString(), Field.Store.NO));
    return document;
  }

  /** Returns a query for documents that have any of so many words. */
  static Query query(SplittableRandom random, int words) {
    int common = (int) (WORDS.length * Math.log(QUERIED_WORDS) / Math.log(VOCABULARY));
    BooleanQuery.Builder query = new BooleanQuery.Builder();
    for (int i = 0; i < words; i++) {
      query.add(new TermQuery(new Term(FIELD, WORDS[random.nextInt(common)])), Occur.SHOULD);
    }
    return query.build();
  }

  /** Builds an index in memory, the same one each time. */
  static IndexReader index(int segments, int documentsInSegment) throws IOException {
    Directory directory = new ByteBuffersDirectory();
    IndexWriterConfig config =
        new IndexWriterConfig().setMergePolicy(NoMergePolicy.INSTANCE).setRAMBufferSizeMB(256);
    SplittableRandom random = new SplittableRandom(1);
    try (IndexWriter writer = new IndexWriter(directory, config)) {
      for (int segment = 0; segment < segments; segment++) {
        for (int i = 0; i < documentsInSegment; i++) {
          writer.addDocument(document(random));
        }
        writer.flush();
      }
    }
    return DirectoryReader.open(directory);
  }

  /** Returns a searcher that makes a task of each segment, however small. */
  static IndexSearcher searcher(IndexReader index, Executor executor) {
    IndexSearcher searcher =
        new IndexSearcher(index, executor) {
          @Override
          protected LeafSlice[] slices(List<LeafReaderContext> leaves) {
            return slices(leaves, Integer.MAX_VALUE, 1);
          }
        };
    searcher.setQueryCache(null);
    return searcher;
  }

  private static String[] zipfTable(int length) {
    String[] words = new String[length];
    Arrays.setAll(words, i -> ("w" + (int) Math.pow(VOCABULARY, (double) i / length)).intern());
    return words;
  }
}
