package quern.planner.rules;

import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Project;
import org.jspecify.annotations.Nullable;
import quern.planner.algebra.Rex;
import quern.planner.algebra.Rule;

/** Removes a project that gives just its input's columns. */
final class DropIdentityProject extends Rule<Project> {
  static final String NAME = "drop-projects";

  DropIdentityProject() {
    super(NAME, Project.class);
  }

  @Override
  protected @Nullable RelNode rewrite(Project project) {
    return project.getProjects().equals(Rex.identity(project.getInput()))
        ? project.getInput()
        : null;
  }
}
