import com.sun.source.tree.*;
import com.sun.source.util.*;
import javax.tools.*;

/** Prints each method of some files as Forced names it, with the path and line at which javac finds its name. */
public class Methods {
    public static void main(String[] paths) throws Exception {
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        JavacTask task = (JavacTask) compiler.getTask(null, null, null, null, null, compiler.getStandardFileManager(null, null, null).getJavaFileObjects(paths));
        SourcePositions positions = Trees.instance(task).getSourcePositions();
        for (CompilationUnitTree unit : task.parse()) {
            String text = unit.getSourceFile().getCharContent(true).toString();
            new TreeScanner<Void, String>() {
                @Override
                public Void visitClass(ClassTree type, String outer) {
                    return super.visitClass(type, type.getSimpleName().toString());
                }

                @Override
                public Void visitMethod(MethodTree method, String type) {
                    if (method.getReturnType() != null) {
                        int name = text.indexOf(method.getName().toString(), (int) positions.getEndPosition(unit, method.getReturnType()));
                        System.out.printf("%s#%s#%d %s:%d%n", type, method.getName(), method.getParameters().size(), unit.getSourceFile().getName(), unit.getLineMap().getLineNumber(name));
                    }
                    return null;
                }
            }.scan(unit, "");
        }
    }
}
