- id: hive-invalid-value
  match: 'Invalid Value "*(?P<value>[^"]*)"* for (?P<type>\w+(?:\(\d+(?:, ?\d+)?\))?)'
  sample: 'HiveException: Invalid Value "12.5" for decimal(3,2)'
  cause: data.invalid
  rerun: no
  summary:
    zh: 数据中的值 {value} 放不进类型为 {type} 的列，写入 Hive 表失败。
    en: The value {value} does not fit a column of type {type}, so the write to the Hive table failed.
  advice:
    - zh: 确认 Hive 表中列的类型（{type}）和实际数据是否一致，找出产生 {value} 的上游记录。
      en: Check the column's type ({type}) against the real data, and find the upstream rows that hold {value}.
    - zh: 如果数据是对的，用 ALTER TABLE … CHANGE COLUMN 放宽该列的类型；否则在写入前转换或过滤这些值。
      en: If the data is right, widen the column with ALTER TABLE … CHANGE COLUMN. Otherwise convert or filter such values before the write.

- id: yarn-container-memory
  match: 'Container killed by YARN for exceeding (?:physical |virtual )?memory limits|is running beyond (?:physical|virtual) memory limits'
  sample: 'Container killed by YARN for exceeding physical memory limits. 4.6 GB of 4.5 GB physical memory used.'
  cause: memory.container
  rerun: no
  summary:
    zh: 容器使用的内存超过了申请的上限，被 YARN 杀掉。
    en: YARN killed a container for using more memory than it had asked for.
  advice:
    - zh: 调大 spark.executor.memoryOverhead（MapReduce 调大 mapreduce.map.memory.mb 或 mapreduce.reduce.memory.mb）。
      en: Raise spark.executor.memoryOverhead (for MapReduce, mapreduce.map.memory.mb or mapreduce.reduce.memory.mb).
    - zh: 增加分区数或减少 spark.executor.cores，并检查是否有数据倾斜。
      en: Use more partitions or fewer spark.executor.cores, and check for skewed keys.

- id: hdfs-permission-denied
  match: 'Permission denied: user=(?P<user>[^,]+), access=(?P<access>\w+), inode="(?P<path>[^"]+)"'
  sample: 'AccessControlException: Permission denied: user=etl, access=WRITE, inode="/warehouse/dw":hive:hadoop:drwxr-xr-x'
  cause: access.denied
  rerun: no
  summary:
    zh: 用户 {user} 对 {path} 没有 {access} 权限。
    en: User {user} has no {access} permission on {path}.
  advice:
    - zh: 请目录的属主用 Ranger 或 hdfs dfs -setfacl 给 {user} 授予 {path} 的 {access} 权限。
      en: Ask the directory's owner to grant {user} {access} on {path}, in Ranger or with hdfs dfs -setfacl.
    - zh: 确认任务是以正确的账号运行的。
      en: Check that the task runs under the right account.

- id: disk-full
  match: No space left on device
  sample: 'java.io.IOException: No space left on device'
  cause: disk.full
  rerun: maybe
  summary:
    zh: 节点的本地磁盘已满。
    en: A node's local disk is full.
  advice:
    - zh: 清理该节点的临时目录，或减少 shuffle 的数据量。
      en: Clear that node's scratch directories, or shuffle less data.

- id: java-heap-space
  match: 'OutOfMemoryError: (?:Java heap space|GC overhead limit exceeded)'
  sample: 'java.lang.OutOfMemoryError: Java heap space'
  cause: memory.executor
  rerun: no
  summary:
    zh: JVM 堆内存耗尽。
    en: The JVM ran out of heap memory.
  advice:
    - zh: 报错在 executor 上就调大 spark.executor.memory，在 driver 上就调大 spark.driver.memory。
      en: Raise spark.executor.memory if the error is on an executor, or spark.driver.memory if it is on the driver.

- id: connection-refused
  match: Connection refused
  sample: 'java.net.ConnectException: Connection refused (Connection refused)'
  cause: network.unreachable
  rerun: yes
  summary:
    zh: 任务依赖的服务拒绝了连接。
    en: A service that the task needs refused the connection.
  advice:
    - zh: 确认该服务已经恢复、地址和端口正确，然后重跑。
      en: Check that the service is up and that its address and port are right, then rerun.
