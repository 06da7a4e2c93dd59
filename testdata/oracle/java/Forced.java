import java.lang.reflect.Method;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Fails every test, with a message that says which method JUnit was about to run. */
public class Forced implements BeforeEachCallback {
    @Override
    public void beforeEach(ExtensionContext context) {
        Method method = context.getRequiredTestMethod();
        throw new AssertionError("forced=" + method.getDeclaringClass().getSimpleName() + "#" + method.getName() + "#" + method.getParameterCount() + ";");
    }
}
