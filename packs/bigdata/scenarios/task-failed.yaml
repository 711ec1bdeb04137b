id: task-failed
about:
  zh: 某个任务或作业（Spark、Hive、Flink 脚本）某个批次运行失败的原因、错误日志，以及如何修复、解决
  en: Why one run of a task or job (Spark, Hive, Flink, a script or a batch) failed, its error log, and how to fix it
asks:
  - '{taskId} 在 {date} 为什么失败'
  - why did {taskId} fail on {date}
  - '{taskId} 失败原因分析，怎么处理'
  - '{taskId} 执行失败，排查定位问题'
  - '{taskId} 挂了'
  - '{taskId} 挂掉了'
  - '{taskId} 跑崩了'
  - '{taskId} 崩溃了'
  - '{taskId} 跪了'
  - '{taskId} 炸了'
  - '{taskId} 红了'
  - '{taskId} 报错'
  - '{taskId} 报了什么错'
  - '{taskId} 出错了'
  - '{taskId} 有错误'
  - '{taskId} 异常'
  - '{taskId} 出了什么问题'
  - '{taskId} 出问题了'
  - '{taskId} 没成功'
  - '{taskId} 不成功'
  - '{taskId} 没跑成功'
  - '{taskId} 没跑过'
  - '{taskId} 没跑通'
  - '{taskId} 跑不过'
  - '{taskId} 跑不通'
  - '{taskId} 成功了吗'
  - '{taskId} 重跑能好吗'
  - '{taskId} 重跑有用吗'
  - 诊断 {taskId}
  - '{taskId} failure'
  - root cause of {taskId}
  - what caused the {taskId} failure? explain the reason
  - '{taskId} error'
  - '{taskId} threw an exception'
  - '{taskId} crashed'
  - '{taskId} broke'
  - '{taskId} is broken'
  - '{taskId} died'
  - why did {taskId} die
  - '{taskId} blew up'
  - why did {taskId} blow up
  - why did {taskId} break
  - '{taskId} is red'
  - what went wrong with {taskId}
  - what is wrong with {taskId}
  - did {taskId} succeed
  - will a rerun fix {taskId}
  - diagnose {taskId}

inputs:
  taskId:
    about: {zh: 任务名称, en: the task's name}
    pattern: '[A-Za-z]\w*[_./-][\w./-]+|\d+_[A-Za-z][\w./-]*'
    example: DWD_ORDER_D
  date:
    about: {zh: 业务日期, en: the business date}
    type: date
    layout: YYYYMMDD
    optional: true
    example: '20240305'
  run:
    about: {zh: 运行实例的编号, en: the id of the run}
    pattern: '(?i)(?:\brun[ _]?(?:id)?|实例(?:号|编号|\s*id)?)\s*[:=：#]?\s*(?P<value>(?:[a-z]+__?)?\d[\w:+.-]*)'
    optional: true

guide:
  zh: 只有状态是 failed 时才读取日志；否则直接告诉用户任务的状态。
  en: Read the log only if the status is failed. Otherwise just tell the user the status.

steps:
  - id: status
    tool: query_task_status
    with: {taskId: $taskId, date: $date, run: $run}
    clarify:
      input: taskId
      when: $status.status | IN("not_found", "ambiguous")
      options: $status.candidates
      question:
        - when: $status.status == "ambiguous"
          text:
            zh: 有多个任务叫 \($taskId)，你指的是哪一个？
            en: Several tasks are called \($taskId). Which one do you mean?
        - when: $status.status == "not_found"
          text:
            zh: 没有找到任务 \($taskId)。\(if $status.candidates[0] then "你指的是下面哪一个？" else "请核对任务名称。" end)
            en: There is no task called \($taskId). \(if $status.candidates[0] then "Do you mean one of these?" else "Please check the name." end)
  - id: log
    when: $status.status | tostring | test("^(failed|failure|失败)$"; "i")
    tool: fetch_task_error_log
    with: {taskId: $taskId, date: $date, run: $run}
    recall: .errorLog

tools: [search_knowledge]

answer_format:
  zh: 开头写明原因、重跑是否有用和负责人；接着引用出错的那行日志，关键词加粗；然后给出具体的修复步骤；最后建议联系集群管理员。
  en: Open with the cause, whether a rerun can help, and the owner. Then quote the log line, with its key words in bold. Then give concrete fixes. Last, say to contact the cluster administrator.

example:
  results:
    status: {taskId: DWD_ORDER_D, date: '20240305', status: failed, owner: team-a}
    log: {errorLog: '57: java.io.IOException: No space left on device'}

answer:
  - when: $log.errorLog and $knowledge[0]
    text:
      zh: |
        **原因**：\($knowledge[0].summary // "见下面的日志。")

        **重跑**：\({yes: "可以直接重跑，多半能恢复。", no: "直接重跑没有用，需要先修复。", maybe: "可能有用；如果再次失败，请按下面的建议处理。"}[$knowledge[0].rerun // "maybe"])
      en: |
        **Cause**: \($knowledge[0].summary // "See the log line below.")

        **Rerun**: \({yes: "A rerun will probably succeed.", no: "A rerun will not help until this is fixed.", maybe: "It may help; if it fails again, apply the fixes below."}[$knowledge[0].rerun // "maybe"])
  - when: ($status.status | tostring | test("^(failed|failure|失败)$"; "i")) and ($log.errorLog and $knowledge[0] | not)
    text:
      zh: |
        **原因**：未能确定。\(if $log.errorLog then "任务失败了，但日志不符合任何已知的错误。" else "任务失败了，但没有读到日志内容。" end)

        **重跑**：原因不明，无法判断是否有用。
      en: |
        **Cause**: Not determined. The task failed, but \(if $log.errorLog then "its log matches no known error." else "no log text could be read." end)

        **Rerun**: Without the cause, there is no telling whether it will help.
  - when: $status.status | tostring | test("^(failed|failure|失败|no_run|unknown|not_found|ambiguous)$"; "i") | not
    text:
      zh: |
        任务 \($status.taskId // $taskId)（\($status.date // $date // "最近一次运行")）**没有失败**，当前状态：\({success: "成功", running: "运行中", waiting: "等待中，尚未开始"}[$status.status | tostring] // $status.status)。
      en: 'Task \($status.taskId // $taskId) (\($status.date // $date // "latest run")) **did not fail**. Its status is: \($status.status).'
  - when: $status.status == "unknown"
    text:
      zh: 无法确定任务 \($status.taskId // $taskId)（\($status.date // $date // "最近一次运行")）是否失败。\($status.note // "")
      en: There is no telling whether task \($status.taskId // $taskId) (\($status.date // $date // "latest run")) failed. \($status.note // "")
  - when: $status.status == "no_run"
    text:
      zh: 没有找到任务 \($status.taskId // $taskId) \([$date, $run | values] | join(" ")) 的运行记录。\(if $status.recentDates[0] then "最近有记录的日期：\($status.recentDates | join("、"))。" else "" end)
      en: 'No run of task \($status.taskId // $taskId) was found for \([$date, $run | values] | join(" ") | select(. != "") // "any date"). \(if $status.recentDates[0] then "It last ran on: \($status.recentDates | join(", "))." else "" end)'
  - when: $status.status | IN("not_found", "ambiguous") | not
    text:
      zh: '**负责人**：\($status.owner // "未登记")'
      en: '**Owner**: \($status.owner // "not recorded")'
  - when: $log.errorLog and $knowledge[0]
    text:
      zh: |
        任务 \($status.taskId // $taskId)（\([$status.date // $date, $status.run | values] | unique | join(" / ") | select(. != "") // "最近一次运行")）的日志\($knowledge[0].evidence | (capture("^(?<n>\\d+): ") | "第 \(.n) 行") // "")：

        \($knowledge[0].evidence | sub("^\\d+: "; "") | quote($knowledge[0].keywords))

        **处置建议**

        \($knowledge[0].advice + ["如仍无法解决，请联系集群管理员。"])
      en: |
        From the log of \($status.taskId // $taskId) (\([$status.date // $date, $status.run | values] | unique | join(" / ") | select(. != "") // "latest run"))\($knowledge[0].evidence | (capture("^(?<n>\\d+): ") | ", line \(.n)") // ""):

        \($knowledge[0].evidence | sub("^\\d+: "; "") | quote($knowledge[0].keywords))

        **What to do**

        \($knowledge[0].advice + ["If that does not solve it, contact the cluster administrator."])
  - when: $log.errorLog and ($knowledge[0] | not)
    text:
      zh: |
        任务 \($status.taskId // $taskId)（\($status.date // $date // "最近一次运行")）日志中最可疑的几行：

        \($log.errorLog | split("\n")[-5:] | map(.[:700]) | join("\n") | quote)

        **处置建议**

        \(["在完整日志中查看这几行前后的内容，并核对该任务最近的代码、配置和上游数据变更。", "如仍无法解决，请联系集群管理员。"])
      en: |
        The most telling lines in the log of \($status.taskId // $taskId) (\($status.date // $date // "latest run")):

        \($log.errorLog | split("\n")[-5:] | map(.[:700]) | join("\n") | quote)

        **What to do**

        \(["Read around these lines in the full log, and check what changed lately in the task's code, settings and input.", "If that does not solve it, contact the cluster administrator."])
  - when: $status.otherRuns[0]
    text:
      zh: 当天的其他运行：\($status.otherRuns | map("\(.run) \(.status)") | join("、"))。
      en: 'Other runs that day: \($status.otherRuns | map("\(.run) \(.status)") | join(", ")).'
