package io.podmuster.kube;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ForwardingViewTest {
  static Stream<Method> methods() {
    return Stream.of(ClusterView.class.getMethods());
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("methods")
  void everyMethodReachesTheViewBehind(Method method) throws ReflectiveOperationException {
    List<Method> called = new ArrayList<>();
    Object behind =
        Proxy.newProxyInstance(
            ClusterView.class.getClassLoader(),
            new Class<?>[] {ClusterView.class},
            (proxy, each, arguments) -> {
              called.add(each);
              return null;
            });

    method.invoke(
        new ForwardingView((ClusterView) behind) {}, new Object[method.getParameterCount()]);

    assertThat(called).containsExactly(method);
  }
}
