package dev.baton.clients.search;

import java.io.IOException;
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

  private Corpus() {}

  static Document document(SplittableRandom random) {
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < WORDS_IN_DOCUMENT; i++) {
      text.append(word(random, VOCABULARY)).append(' ');
    }
    Document document = new Document();
    document.add(new TextField(FIELD, text.toString(), Field.Store.NO));
    return document;
  }

  /** Returns a query for documents that have any of so many words. */
  static Query query(SplittableRandom random, int words) {
    BooleanQuery.Builder query = new BooleanQuery.Builder();
    for (int i = 0; i < words; i++) {
      query.add(new TermQuery(new Term(FIELD, word(random, QUERIED_WORDS))), Occur.SHOULD);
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

  /** Follows Zipf's law: a word's frequency is inverse to its rank. */
  private static String word(SplittableRandom random, int ranks) {
    return "w" + (int) Math.pow(ranks, random.nextDouble());
  }
}
