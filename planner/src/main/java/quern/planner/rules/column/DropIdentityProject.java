package quern.planner.rules.column;

import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Project;
import org.jspecify.annotations.Nullable;
import quern.planner.algebra.Rex;
import quern.planner.algebra.Rule;

/** Removes a project that gives just its input's columns. */
public final class DropIdentityProject extends Rule<Project> {
  public static final String NAME = "drop-projects";

  public DropIdentityProject() {
    super(NAME, Project.class);
  }

  @Override
  protected @Nullable RelNode rewrite(Project project) {
    return project.getProjects().equals(Rex.identity(project.getInput()))
        ? project.getInput()
        : null;
  }
}
