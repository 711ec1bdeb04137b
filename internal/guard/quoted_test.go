package guard

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
)

func quotedSources() *Sources {
	s := NewSources(groundedNow)
	s.AddUser("任务DWD_WEIO_HJ_2025_D和订单_汇总_D为什么失败？order-12-b 呢", groundedNow)
	s.AddResult(`{"taskId":"DWD_WEIO_HJ_2025_D","status":"failed","try_number":2,"upstream":["ODS_PAY_DAY_ALL","ods_user_info_full","pay-api-east"],` +
		`"db":"dw","table":"orders","run":"application_1735110773681_6589","orderId":471100,` +
		`"errorLog":"25/08/12 03:14:15 ERROR Executor: Task 0 in stage 9782202.0 failed 4 times\nINFO cleaning up\n` +
		`org.apache.hadoop.hive.ql.metadata.HiveException: Invalid Value \"“1”\" for decimal(3,3)\n\tat Foo.\u003cinit\u003e(Foo.java:12)\n` +
		`Container exited with a non-zero exit code 137\nNo such file C:\\new\\a_b.txt \u0026 more"}`)
	s.AddResult("处置建议：确认Hive表中列的类型和实际数据是否一致")
	s.AddNames("query_task_status", "FETCH_LOG_V2", "Ask the cluster administrator")
	return s
}

// Tests write ´ for a backtick.
var backticks = strings.NewReplacer("´", "`")

var correctAnswers = []string{
	"> Task 0 in stage 9782202.0 failed 4 times",
	">**HiveException**: ´Invalid Value´ \"\"1\"\" for  decimal(3, 3).",
	`> HiveException: Invalid Value \"“1”\" for decimal\(3,3\)`,
	"> HiveException：<mark>Invalid Value</mark> '1' for ==decimal(3,3)==",
	"> at Foo.&lt;init&gt;(Foo.java:12)",
	`> No such file C:\new\a\_b.txt &amp; more`,
	`> No such file C:\\new\\a_b.txt`,
	`> failed 4 times\nINFO cleaning up`,
	"> …ERROR Executor: Task 0 ... failed 4 times […] exit code 137",
	"> org.apache.had…HiveException: Invalid Value",
	"> Line 12: Container exited with a non-zero exit code 137",
	"> **日志：** Container exited with a non-zero exit code 137（第 5 行）",
	"> 第12行：INFO cleaning up\r\n> 13 | Container exited\r\n",
	"> **Error log:**\n> Container exited with a non-zero exit code 137\n> ...\n>\n> ERROR Executor: Task 0",
	"1. Cause\n   > exit code 137\nso it was killed",
	"> 确认 Hive 表中列的类型和实际数据是否一致。",
	`> "status": "failed"`,
	"> **Note:** a rerun will not help.\n> Fix the data first.",
	"> 注意：重跑无效，请先修数据。",
	"> [!WARNING]\n> This drops the partition.",
	"> ⚠️ 重跑前请确认上游",
	"> spark.executor.memory=8g",
	"> ´SET hive.exec.max.dynamic.partitions=5000;´",
	"> ALTER TABLE dw.tmp_x_1\n>   CHANGE amount amount DECIMAL(10,3);",
	"> spark-submit --num-executors 8 job_v2.py",
	"> ´´´sql\n> select a_1 from tmp_20250812\n> ´´´",
	"´´´bash\ngrep 'OutOfMemoryError: Java heap' app_1.log\n> out_123.txt\n´´´",
	"´´´python\ntry:\n    load_v2()\nexcept ValueError: pass\n´´´",
	"´´´\n25/08/12 03:14:15 ERROR Executor: Task 0 in stage 9782202.0 failed 4 times\n...\nexit code 137\n´´´",
	"It says ´HiveException: Invalid Value´, not a ´NullPointerException´ or an ´ERROR´.",
	"任务DWD_WEIO_HJ_2025_D失败了，**ODS_PAY_DAY_ALL** 正常，´订单_汇总_D´ 和订单_汇总_D也是。",
	`| DWD\_WEIO\_HJ\_2025\_D | _ods_pay_day_all_ | N/A |`,
	"See application_1735110773681_6589, or application_17351… for short; order 471100.",
	"The table ´dw.orders´ and the table dw.ods_user_info_full are fine.",
	"I called query_task_status and FETCH_LOG_V2.",
	"Raise spark.executor.memory=8g, ´hive.exec.max.dynamic.partitions´ and ´--num-executors´.",
	"Check JAVA_HOME, HADOOP_CONF_DIR, $SPARK_LOCAL_IP and LD_LIBRARY_PATH.",
	"try_cast returns NULL; collect_list, ROW_NUMBER, get_json_object and decimal(10,3) work too.",
	"建议用 TRY_CAST 或 ´regexp_replace(amt_1, 'x', '')´，缓存改用 MEMORY_AND_DISK_SER。",
	"调大任务 max_retries，检查 depends_on_past 参数和 hive-site.xml、log4j2.properties。",
	"Run ALTER TABLE dw.other_d ADD COLUMNS (c_1 INT); or ´yarn logs -applicationId <app_id>´.",
	"It is UTF-8, SHA-256, x86_64, ISO-8601, RFC3339, utf8mb4_0900_ai_ci, en_US.UTF-8, read-only, e.g. a task-level retry.",
	"Spark 3.5.1 (spark-3.5.1, v2.15.0) needs 8192MB, -Xmx4096m, a 64-bit JVM and 2-3 retries; the top-100 ran in 1200 ms.",
	"任务 20250812 批次在 2025-08-12 03:14:15 失败，任务 3600 秒后超时。",
	"Create a new table tmp_orders_20250812, 或新建临时表 tmp_pay_d。",
	"Check ´PYSPARK_PYTHON´ and HADOOP_USER_NAME；将 HADOOP_HEAPSIZE 调大。It waits for one that is UPSTREAM_FAILED.",
	"> **原因**：数据类型不一致\n\n> **Root cause:** bad data",
	"> exit code 137\n> — from the task log",
	"The reply had ´isError: true´.",
	"All ODS_* tasks, such as those named application_xxx_0001 or {task_id}.",
}

// wrongAnswers gives each answer with what must be listed; empty means its quoted line.
var wrongAnswers = [][2]string{
	{"> java.lang.OutOfMemoryError: Java heap space"},
	{"> Task 0 in stage 9782202.0 failed 5 times"},
	{"> Task 0 in stage 9782202"},
	{"> exit code 13"},
	{"> exit code 13 …"},
	{"> HiveException: Invalid Value \"1\" for decimal(3,2)"},
	{"> java.io.IOException: Invalid Value"},
	{"> The container was killed with code 137"},
	{"> 任务因内存不足被终止"},
	{"> 日志：磁盘空间不足"},
	{"> Line 12: Permission denied"},
	{"> exit code 137 … failed 4 times"},
	{"> exit code 137 … 确认Hive表中列的类型"},
	{"> Ask the cluster administrator"},
	{"> WARNING: disk is almost full"},
	{"> Note: java.io.IOException: No space left"},
	{"> Create table failed for lack of quota"},
	{"> exitCode=143"},
	{`> "taskId": "DWD_WEIO_HJ"`},
	{"> exit code 137\n> Killed by signal 9", "Killed by signal 9"},
	{"> **Note:** see\n> ERROR disk full", "ERROR disk full"},
	{"- > Permission denied", "Permission denied"},
	{"´´´\njava.io.IOException: No space left\n´´´", "java.io.IOException: No space left"},
	{"> ´´´log\n> 2025-08-12 03:14:15 WARN slow disk", "2025-08-12 03:14:15 WARN slow disk"},
	{"~~~\nINFO cleaning up\nkilled\n~~~", "killed"},
	{"日志显示 ´[ERROR] disk full´。", "[ERROR] disk full"},
	{"上游DWD_X_D没有完成", "DWD_X_D"},
	{"Use DWD_X_D instead.", "DWD_X_D"},
	{"**DWD_WEIO_HJ** is late", "DWD_WEIO_HJ"},
	{`It waits for ODS\_PAY.`, "ODS_PAY"},
	{"It waits for ods_user_info", "ods_user_info"},
	{"It waits for ods_shop", "ods_shop"},
	{"It waits for ADS_SALES", "ADS_SALES"},
	{"The task load_refunds is late", "load_refunds"},
	{"| 任务 | 状态 |\n|---|---|\n| dim_shop_d | 失败 |", "dim_shop_d"},
	{"See ´application_123_0001´.", "application_123_0001"},
	{"See application_1735110773681.", "application_1735110773681"},
	{"See http://rm.example/app/application_123_0001/logs", "application_123_0001"},
	{"任务 dwd-order-d 失败", "dwd-order-d"},
	{"It says ´java.lang.Exception: no quota´", "java.lang.Exception: no quota"},
	{"Filed as INC-4711.", "INC-4711"},
	{"> **Note:** see INC-4711", "INC-4711"},
	{"run 3c1f70aa-52de-4b19-9a07-6e2d81c4f5b3", "3c1f70aa-52de-4b19-9a07-6e2d81c4f5b3"},
	{"order-12 is late", "order-12"},
	{"Restart ´pay-api´", "pay-api"},
	{"订单 4711 已退款", "4711"},
	{"表 ´dw.refunds´ 不存在", "dw.refunds"},
	{"´支付_汇总_D´ 失败", "支付_汇总_D"},
	{"´taskId=DWD_X_D´", "DWD_X_D"},
	{"DWD_X_D(20250812) failed, and DWD_X_D again", "DWD_X_D"},
}

func TestCorrectAnswersAreVerified(t *testing.T) {
	s := quotedSources()
	for _, answer := range correctAnswers {
		if got := s.Unverified(backticks.Replace(answer)); got != nil {
			t.Errorf("%q: refused %q", answer, got)
		}
	}
}

func TestWrongAnswersAreCaught(t *testing.T) {
	s := quotedSources()
	for _, c := range wrongAnswers {
		answer, want := backticks.Replace(c[0]), c[1]
		if want == "" {
			want = strings.TrimPrefix(answer, "> ")
		}
		if got := s.Unverified(answer); !slices.Equal(got, []string{want}) {
			t.Errorf("%q: got %q, want %q", answer, got, want)
		}
	}
}

func TestMark(t *testing.T) {
	s := quotedSources()
	for answer, want := range map[string]string{
		"> made up  \r\n> exit code 137":    "> made up [?]  \r\n> exit code 137",
		"´DWD_X_D´ and DWD_X_D, DWD_X_D.":   "´DWD_X_D´ [?] and DWD_X_D [?], DWD_X_D [?].",
		"**DWD_X_D**失败，**´INC-4711´**也是":    "**DWD_X_D** [?]失败，**´INC-4711´** [?]也是",
		"DWD_X_D**失败**":                     "DWD_X_D [?]**失败**",
		"| DWD_X_D | ok |":                  "| DWD_X_D [?] | ok |",
		"[INC-4711](http://t.example/a) ok": "[INC-4711](http://t.example/a) [?] ok",
		"INC-4711(open)":                    "INC-4711 [?] (open)",
		"DWD_WEIO_HJ, DWD_WEIO_HJ_2025_D":   "DWD_WEIO_HJ [?], DWD_WEIO_HJ_2025_D",
		"´´´\nERROR made up\n´´´":           "´´´\nERROR made up [?]\n´´´",
		"DWD_X_D\n´´´\nrun DWD_X_D\n´´´":    "DWD_X_D [?]\n´´´\nrun DWD_X_D\n´´´",
	} {
		answer, want = backticks.Replace(answer), backticks.Replace(want)
		unverified := s.Unverified(answer)
		got := Mark(answer, unverified, "[?]")
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
		if again := Mark(got, unverified, "[?]"); again != got {
			t.Errorf("marked twice: %q", again)
		}
	}
}

func FuzzUnverified(f *testing.F) {
	for _, answer := range correctAnswers {
		f.Add(backticks.Replace(answer))
	}
	for _, c := range wrongAnswers {
		f.Add(backticks.Replace(c[0]))
	}
	const label = "[\x01]"
	s := quotedSources()
	f.Fuzz(func(t *testing.T, answer string) {
		if strings.Contains(answer, label) {
			return
		}
		unverified := s.Unverified(answer)
		marked := Mark(answer, unverified, label)
		if strings.Contains(marked, label) != (len(unverified) > 0) {
			t.Fatalf("%q is marked as %q", unverified, marked)
		}
		if bare := strings.NewReplacer(label, "", " ", ""); bare.Replace(marked) != bare.Replace(answer) {
			t.Fatalf("marking changed the answer: %q", marked)
		}
	})
}

func BenchmarkSources(b *testing.B) {
	for _, megabytes := range []int{1, 8} {
		var log strings.Builder
		for i := 0; log.Len() < megabytes<<20; i++ {
			fmt.Fprintf(&log, "2025-08-12 03:14:15 INFO Executor: Finished task_%d in stage 4.0 on host wk04, and sent the result to the driver\n", i)
		}
		result, err := json.Marshal(map[string]string{"log": log.String()})
		if err != nil {
			b.Fatal(err)
		}
		for name, check := range map[string]func(*Sources){
			"id":    func(s *Sources) { s.Unsourced(nil, json.RawMessage(`{"id":"task_x"}`), nil) },
			"date":  func(s *Sources) { s.Unsourced(nil, json.RawMessage(`{"date":"20250813"}`), nil) },
			"quote": func(s *Sources) { s.Unverified("> Finished task_7 in stage 5.0") },
		} {
			b.Run(fmt.Sprintf("%s/%dMB", name, megabytes), func(b *testing.B) {
				b.SetBytes(int64(len(result)))
				for b.Loop() {
					s := NewSources(groundedNow)
					s.AddResult(string(result))
					check(s)
				}
			})
		}
	}
}
