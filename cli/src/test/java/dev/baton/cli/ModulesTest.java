package dev.baton.cli;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.library.dependencies.SlicesRuleDefinition;
import java.io.IOException;
import java.io.InputStream;
import java.lang.module.ModuleDescriptor;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import javax.xml.xpath.XPathConstants;
import javax.xml.xpath.XPathExpressionException;
import javax.xml.xpath.XPathFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.w3c.dom.NodeList;
import org.xml.sax.InputSource;

/** The direction of the dependencies between modules. It is here since this one is built last. */
class ModulesTest {
  private static final Path PROJECT = Path.of("..");

  /** Each published module, what it may use, and what it exports to everyone. */
  @SuppressWarnings("ImmutableEnumChecker") // Nothing changes after its constructor.
  enum Layer {
    POLICIES("policies", "dev.baton.policy"),
    API("scheduler-api", "dev.baton dev.baton.spi", POLICIES),
    RESOURCES("resource-manager", "dev.baton.resource", POLICIES),
    GROUPS("schedule-groups", "", API),
    THREADS("thread-scheduler", "dev.baton.providers", RESOURCES, GROUPS),
    USER_MODE("user-mode-scheduler", "dev.baton.usermode", THREADS),
    TESTKIT("testkit", "dev.baton.testkit", USER_MODE),
    BATCH("batch-runner", "dev.baton.batch", THREADS),
    CLI("cli", "", BATCH, USER_MODE);

    final String folder;
    final List<String> exported;
    final Set<String> mayUse = new HashSet<>();

    Layer(String folder, String exported, Layer... below) {
      this.folder = folder;
      this.exported = exported.isEmpty() ? List.of() : List.of(exported.split(" "));
      for (Layer layer : below) {
        mayUse.add(layer.folder);
        mayUse.addAll(layer.mayUse);
      }
    }

    ModuleDescriptor descriptor() {
      Path compiled = PROJECT.resolve(folder).resolve("target/classes/module-info.class");
      try (InputStream bytes = Files.newInputStream(compiled)) {
        return ModuleDescriptor.read(bytes);
      } catch (IOException e) {
        throw new AssertionError(e);
      }
    }
  }

  @Test
  void everyModuleHasItsPlace() throws XPathExpressionException {
    assertThat(inPom("", "/*/*[local-name()='modules']/*"))
        .filteredOn(folder -> !folder.equals("benchmarks"))
        .containsExactlyElementsOf(Stream.of(Layer.values()).map(layer -> layer.folder).toList());
  }

  /** In any scope, so that tests keep to the direction too. */
  @ParameterizedTest
  @EnumSource
  void aPomDependsOnlyOnLowerLayers(Layer layer) throws XPathExpressionException {
    List<String> used =
        inPom(
            layer.folder,
            "//*[local-name()='dependency'][*='dev.baton']/*[local-name()='artifactId']");
    assertThat(used.stream().map(artifact -> artifact.substring("baton-".length())))
        .isSubsetOf(layer.mayUse);
    assertThat(used.isEmpty()).isEqualTo(layer == Layer.POLICIES);
  }

  @ParameterizedTest
  @EnumSource
  void aModuleRequiresOnlyLowerLayersAndExportsOnlyItsApi(Layer layer) {
    Map<String, String> folders =
        Stream.of(Layer.values())
            .collect(toMap(each -> each.descriptor().name(), each -> each.folder));
    ModuleDescriptor module = layer.descriptor();
    assertThat(module.requires().stream().map(ModuleDescriptor.Requires::name))
        .filteredOn(folders::containsKey)
        .map(folders::get)
        .isSubsetOf(layer.mayUse);
    assertThat(module.exports())
        .filteredOn(export -> !export.isQualified())
        .map(ModuleDescriptor.Exports::source)
        .containsExactlyInAnyOrderElementsOf(layer.exported);
  }

  /** The package that programs import may point at its implementation, which points back. */
  @ParameterizedTest
  @EnumSource
  void aModulesPackagesFormNoCycle(Layer layer) {
    DescribedPredicate<JavaClass> entryPoints =
        DescribedPredicate.describe("entry points", type -> isEntryPoint(layer, type));
    SlicesRuleDefinition.slices()
        .matching("dev.(**)")
        .should()
        .beFreeOfCycles()
        .ignoreDependency(entryPoints, DescribedPredicate.alwaysTrue())
        .check(
            new ClassFileImporter()
                .importPath(PROJECT.resolve(layer.folder).resolve("target/classes")));
  }

  /** A public interface with a factory; or in the API, where they are facades, any class. */
  private static boolean isEntryPoint(Layer layer, JavaClass type) {
    return layer.exported.contains(type.getPackageName())
        && (type.isInterface() || layer == Layer.API);
  }

  private static List<String> inPom(String folder, String path) throws XPathExpressionException {
    InputSource pom =
        new InputSource(PROJECT.resolve(folder).resolve("pom.xml").toUri().toString());
    NodeList nodes =
        (NodeList)
            XPathFactory.newInstance().newXPath().evaluate(path, pom, XPathConstants.NODESET);
    List<String> texts = new ArrayList<>();
    for (int index = 0; index < nodes.getLength(); index++) {
      texts.add(nodes.item(index).getTextContent());
    }
    return texts;
  }
}
