package dev.irlens.server.query;

import dev.irlens.codegen.backend.Job;
import dev.irlens.model.document.Snapshot;
import dev.irlens.passes.failure.Symbolizer;
import dev.irlens.passes.tool.Git;
import dev.irlens.passes.tool.Llvm;
import dev.irlens.passes.tool.Stamp;
import dev.irlens.passes.tool.ToolException;
import dev.irlens.passes.tool.Toolchain;
import dev.irlens.passes.tool.Trust;
import dev.irlens.passes.tool.Writes;
import dev.irlens.server.analysis.Engine;
import dev.irlens.server.analysis.Request;
import dev.irlens.server.analysis.Run;
import dev.irlens.server.settings.Plan;
import dev.irlens.server.settings.Settings;
import dev.irlens.server.work.Promise;
import dev.irlens.server.work.Task;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * How one piece of work asks about a text. Each of its queries is answered once, whether or not the
 * store keeps the answer.
 */
public final class Queries {
  private final Engine engine;
  private final Request request;
  private final Store store;
  private final Task task;
  private final Map<Query<?>, Object> answered;

  public Queries(Engine engine, Request request, Store store, Task task) {
    this(engine, request, store, task, new ConcurrentHashMap<>());
  }

  private Queries(
      Engine engine, Request request, Store store, Task task, Map<Query<?>, Object> answered) {
    this.engine = engine;
    this.request = request;
    this.store = store;
    this.task = task;
    this.answered = answered;
  }

  @SuppressWarnings("unchecked") // A query is only ever stored with its own answer.
  public <T> T ask(Query<T> query) {
    var known = answered.get(query);
    if (known != null) {
      return (T) unlessFailed(known);
    }
    var key = new Store.Key(query, Stamp.of(query.files()));
    Supplier<T> work =
        () -> {
          // Another task of this work may have finished it meanwhile.
          var late = answered.get(query);
          return late == null ? workOut(query) : (T) unlessFailed(late);
        };
    var answer = store.answer(key, query, task, work);
    answered.put(query, answer);
    return answer;
  }

  /** A tool that the machine has stopped for a guess is not run again for whoever needs it. */
  private <T> T workOut(Query<T> query) {
    try {
      var answer = query.answer(this);
      answered.put(query, answer);
      return answer;
    } catch (ToolException e) {
      answered.put(query, e);
      throw e;
    }
  }

  private static Object unlessFailed(Object answer) {
    if (answer instanceof ToolException failure) {
      throw failure;
    }
    return answer;
  }

  /** Whether asking would cost this work nothing. */
  boolean knows(Query<?> query) {
    return answered.containsKey(query);
  }

  public Request request() {
    return request;
  }

  public Snapshot snapshot() {
    return request.snapshot();
  }

  /** The same questions under another setting for the target. */
  Queries withTarget(String target) {
    return new Queries(engine, request.withTarget(target), store, task, answered);
  }

  /** The same questions about another text, such as a part of this one. */
  Queries about(Snapshot other) {
    var same =
        new Request(
            other,
            request.file(),
            request.flags(),
            request.editor(),
            request.trust(),
            request.last());
    return new Queries(engine, same, new Store(), task);
  }

  /** The same questions under settings that win over all others. */
  Queries with(Settings stronger) {
    var other =
        new Request(
            request.snapshot(),
            request.file(),
            stronger.over(request.flags()),
            request.editor(),
            request.trust(),
            request.last());
    return new Queries(engine, other, store, task, answered);
  }

  Git git() {
    return new Git(engine.processes(), task.cancellation());
  }

  /** The toolchains to try for a plan, in order. */
  List<Toolchain> toolchains(Plan plan) {
    return engine.toolchains().choose(plan.llvm(), request.file(), trustInTools(plan));
  }

  Symbolizer symbolizer(Toolchain toolchain, Plan plan) {
    var program = engine.toolchains().symbolizer(toolchain, trustInTools(plan));
    return new Symbolizer(program.orElse(null), llvm(toolchain, plan.limit()));
  }

  /** A folder that the user names on the command line is no choice of the file's author. */
  private Trust trustInTools(Plan plan) {
    boolean ownFolder = request.flags().llvm() != null && !plan.llvm().matches("auto|\\d+");
    return ownFolder ? new Trust(true, List.of()) : request.trust();
  }

  Llvm llvm(Toolchain toolchain, Duration limit) {
    return new Llvm(toolchain, engine.processes(), limit, task.cancellation());
  }

  Llvm llvm(Run run) {
    var llvm = llvm(run.toolchain(), run.limit());
    return run.writes() == Writes.ANYWHERE ? llvm : llvm.confined();
  }

  /** A run on a part of the text, as the back ends take it. */
  Job job(Run run, Scope scope) {
    var extract = scope.of(snapshot()).adapted(run.target().adaptation());
    return new Job(extract, run.pipeline(), run.target(), llvm(run), run.vendorTools());
  }

  /** Starts work that another core may take. */
  <T> Promise<T> fork(Function<Queries, T> work) {
    return task.fork(part -> work.apply(on(part)));
  }

  /** Starts what will probably be needed, if a core is idle. */
  <T> Promise<T> guess(Function<Queries, T> work) {
    return task.guess(part -> work.apply(on(part)));
  }

  boolean hasCoresToSpare() {
    return task.hasCoresToSpare();
  }

  <T> T get(Promise<T> promise) {
    return promise.get(task);
  }

  <T, U> List<U> each(List<T> items, BiFunction<Queries, T, U> work) {
    return task.each(items, (part, item) -> work.apply(on(part), item));
  }

  /** All results, or none if one is missing. No more work starts after that one. */
  <T, U> List<U> eachOrNone(List<T> items, BiFunction<Queries, T, Optional<U>> work) {
    var failed = new AtomicBoolean();
    List<Optional<U>> results =
        each(
            items,
            (other, item) -> {
              var result = failed.get() ? Optional.<U>empty() : work.apply(other, item);
              if (result.isEmpty()) {
                failed.set(true);
              }
              return result;
            });
    return failed.get() ? List.of() : results.stream().map(Optional::orElseThrow).toList();
  }

  private Queries on(Task part) {
    return new Queries(engine, request, store, part, answered);
  }
}
