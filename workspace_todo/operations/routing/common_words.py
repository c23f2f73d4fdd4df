"""Words that any software project may use, in bands from the most frequent down.

The bands are written from general knowledge and counted from no collection of tasks. One form of a word stands for
all that share its stem. A missing word only counts for a little more than it should.
"""

GRAMMAR = """
a an the and or of to in on for with from by at as is are be it its this
that not no if when so but into via all i we you my our your they their them
there these those was were been being has have had do does did can could
should would will may might must than then also only just e g eg ie etc s t
don doesn isn der die das und oder ein eine einen mit von zu für im den dem
auf ist nicht bei aus wenn le la les un une des du de et ou pour dans sur
avec par est pas au aux en que qui l d el los las una del y o para con por
se al es lo como os da dos em um uma com na ao não il di che per della het
een van voor met op niet и в на с для не по из к от при что или как а о у за
"""

EVERYWHERE = """
add use test file new support implement create fix make update code check remove set data error need work get run more
other type user function document docs documentation feature change each like some any up out one allow handle config
configuration option example api build improve write
"""

VERY_COMMON = """
about after before between without instead how what which where while same both only first now still already maybe
able access action app application automatic automatically base basic better bug cache call case class clean cli
client command complete component content context control convert core correct current custom default define delete
dependency design detail detect different directory display done edit enable end ensure event exist export field
filter find format full generate guide helper id implementation import include info information init initial input
install integrate integration interface issue item keep key level library line link list load local log logic main
manage management match message method mode model module move multiple name number object open operation optional
output package page parameter parse pass path pattern performance possible process project property provide read
readme refactor reference release rename replace report request result return review save script search select server
service setting setup show simple single size source specific standard start state status store string structure style
system task template text time todo tool two ui unit usage valid validate validation value variable verify version
view way md json http https com github hub
"""

COMMON = """
above accept account active actual adapt adapter additional address adjust advanced again against algorithm alias
align along alternative always analysis analyze another appear apply approach appropriate architecture area argument
around array ask assert asset async attribute audit auth authentication auto available avoid back backend background
backup bar batch because behavior behaviour below benchmark best big binary bind block body bool boolean box branch
break browser buffer builder built bump bundle button byte calculate callback cancel cannot capability capture
category cause chain changelog character child choose ci cleanup clear click close collect collection color colour
column combine come comment commit common compare comparison compatibility compatible compile complex comprehensive
compute concurrent condition configurable configure confirm conflict connect connection consider consistent console
constant constructor contain container continue contribute conversion copy count cover coverage crash critical cross
css customize dark dashboard database date day db debug decide deploy deployment deprecate describe description dev
develop developer development dialog direct disable disk docker down download drop duplicate during dynamic easy edge
editor effect efficient element else empty encode endpoint engine enhance enough entire entry enum env environment
evaluate even every everything except exception execute execution exit expand expect explain explicit explore expose
expression extend extension external extra extract fail failure fallback false fast feedback fetch few figure final
finish flag flow folder follow force form framework frontend functionality future general generation generator generic
git give global go good graph group handler hard hash header health help here hide high highlight history hook host
html icon idea identify ignore image increase index indicator initialize inline insert inside installation instance
instruction internal invalid investigate js know label language large last later latest launch layer layout least
leave left legacy length less let lib limit linux lint location lock login long look loop low maintain manager manual
many map mark markdown max mechanism memory menu merge meta metadata metric migrate migration minimal missing mobile
mock modify monitor most much multi native navigation necessary nested network never next node non none normal note
notification null off old once optimization optimize order organize original over overall override own panel parallel
param parent parser part partial people permission persist phase pick pipeline place plan platform plugin point port
position post pr prefix prepare preserve prevent preview previous primary print priority private probably problem
production profile progress prompt proper protocol provider public publish pull push put py python quality query queue
quick random range rate rather raw re ready real really record reduce refresh register registry regression relate
remain remote render repo repository require requirement research reset resolve resource response rest restore retry
reuse rewrite right root route row rule runtime safe sample scale scan scenario schema scope screen second section
secure security see send separate session several share short side sign similar simplify since site skip small
something sort space spec special specify speed split src stable stack stage static step stop storage strategy stream
stuff sub success suite summary sure switch sync syntax tab table tag take target theme thing think thread three
through throw timeout title toggle token too top total track transform tree trigger true try ts turn tutorial under
unique unused upgrade upload url util utility ux very visual wait want warning web website well whether why window
within workflow wrap wrapper wrong yaml yet zero www org
"""

FAMILIAR = """
ability absolute abstract abstraction accessibility accessible accuracy accurate achieve across act activate activity
admin affect agent aggregate ahead ai alert allocate allocation almost alone alpha although among amount analytics
android angle animation annotation answer anymore anything anyway anywhere append approve arbitrary archive arg arrow
article artifact assign assist associate assume asynchronous atomic attach attempt audio author authorization automate
automation average await aware away backward bad badge balance banner bash become begin behind benefit beta beyond bit
black blank blog blue board boilerplate boot bootstrap border bottom bound boundary bring broken browse busy
calendar camera candidate canvas card care carry cast catch cd cell center central certain certificate chance channel
char chart chat checkbox checklist choice chunk circular classic clarify clipboard clock clone cloud cmd coding
collapse combination communication community compact compiler completion complexity compliance compose composition
compress compression concept concern concrete concurrency confirmation confuse consistency consolidate const
constraint construct consume consumer contact continuous contract contrast contributor controller convenience
convention converter cookie coordinate corner corrupt cost counter cpu creation credential criteria crud csv ctrl
cursor cut cycle daily dataset dead deal decision declaration declare decode decouple dedicated deep defer definition
delay delegate deletion deliver demo demonstrate depend depth derive desktop destination destroy determine device
diagnostic diagram dict dictionary diff difference difficult dimension dir direction discover discovery discuss
dispatch distance distinguish distribute distribution divide domain dot double draft drag draw drive driver dropdown
dry due dummy dump duration e2e early either eliminate email embed emit employ encrypt encryption enforce enhancement
enter entity equal equivalent escape especially essential establish estimate eventually ever exact exceed exclude
executable expensive experience experiment experimental expire explanation extensible face fact factor factory fake
fall familiar faq far favorite feed feel fill fine fire fit fixture flat flexible float flush focus font footer forget
fork formal formatter forward found foundation four fragment frame free frequency fresh friendly front fully further
game gap gate gather goal got graceful grant graphic great green grid grow guarantee guard gui guess guidance
guideline half hand hang happen hardcode hardware head heavy height hello hierarchy hint hit hold home hope hot hour
hover however human identical identifier identity immediate immutable impact implicit important impossible improvement
incomplete inconsistent incorrect increment incremental indent independent indicate individual infer infinite
infrastructure inherit inject injection inner insight inspect installer instant int integer integrity intelligent
intend interact interaction interactive intermediate interval intro introduce invoke involve io ios ip isolate
isolation iterate iteration itself java javascript job join jump keyboard keyword kill kind lack late latency lazy
lead leak learn letter license life lifecycle light lightweight likely limitation linear linter listen listener
literal little live loader locale localization locate logger logo lookup lose loss lot mac machine macos macro made
mail maintenance major manifest manner margin marker master material math matrix matter maximum mean meaningful
measure media medium meet member mention middle middleware min mind minimize minimum minor minute mirror misc mismatch
mix modal modern modification modular moment month mount mouse ms mutable namespace natural navigate near negative net
nice noise normalize nothing notice notify npm numeric observe obsolete obtain obvious occur offer official offline
offset often ok omit online onto operator opposite opt orchestration organization os otherwise outdated outline
outside overflow overhead overlap overlay overload overview overwrite owner pack pad pagination pair parity particular
password past paste patch pause payload pdf pending percent perfect perform perhaps period permanent persistence
persistent person personal picker picture piece pin pip pipe placeholder plain play player please plus png pointer
policy polish poll pool poor pop popular populate popup portable positive potential power practice pre precise
precision prefer preference presence present preset press pretty primitive prior procedure processor produce product
program programmatic promise propagate propose protect protection prototype prove proxy prune pure purge purpose
question quit quite quote race raise rank reach react reader readable reason rebuild receive recent recognize
recommend recover recovery recursive red redesign redirect redo redundant ref refer refine reflect regex region
regular reject relationship relative relevant reliability reliable reload rely remember removal reorder reorganize
repair repeat replacement reply represent representation reproduce reserve resize resolution respect respond
responsive restart restrict restructure resume retain retrieve reusable reverse revert revise revisit rework rich rid
risk roadmap robust role roll rollback room rotate rough round router routine runner safety sandbox sanitize say
scaffold schedule scheduler scheme score scratch screenshot scroll sdk seamless secret seed seem segment selection
selector self semantic sense sensitive sent sequence serial serialization serialize series serve setter shape shell
shift ship shortcut shutdown sidebar signal signature significant silent simulate simultaneous situation skeleton
sleep slight slot slow smart smoke smooth snapshot snippet socket soft software solid solution solve somehow someone
sometimes somewhere soon sound span specification spell sql stability stale standalone standardize startup stat
statement statistics stay stdout stderr straight stress strict strip strong struct stub stuck study subject submit
subscribe subscription subset subsystem succeed successful such sufficient suggest suggestion suitable sum supply
suppress surface suspend svg swap symbol synchronize synchronous tail talk team tech technical tell temp temporary
term terminal terminate testing themselves third thorough though threshold throughout tick tidy tier timer timestamp
tiny tip today together toml toolbar tooltip topic touch toward trace trail trait transaction transfer transition
translate translation transparent transport treat trim trivial troubleshoot truncate trust tune tweak twice txt
typescript typical typo unable unclear undefined understand undo unexpected unicode unify uninstall union universal
unix unknown unless unnecessary unsupported until upon upper upstream useful useless username usual utf v1 v2
validator variant various vector vendor verbose verification vertical video viewer virtual visibility visible visit
visualization visualize volume vs vulnerability walk watch weak week weight whatever whenever white whitespace whole
wide widget width wiki win wire wish word workaround worker workspace world worth writer written xml year yes yml zip
zoom
"""

# Any repo's commits and file names have these, whatever the repo is about.
UPKEEP = """
agent badge bump changelog chore ci claude codex copilot cursor dep dependabot deps docker dockerfile eslint feat
gemini gitignore lint linter lockfile makefile npm perf pnpm prettier revert skill typo wip yarn yml
"""

TOOLS_AND_EDITS = """
accidental actionable adopt advertise ambiguous amend annotate anthropic apache arm64 babel baseline biome blocker
bogus brew bugfix bun canonical cargo centralize cheap chrome circleci clippy cmake codebase codecov codeql coherent
concise consistently correctly cosmetic darwin dedup dedupe deduplicate degrade deno deterministic dist downgrade drift
ecosystem excess explicitly fixup flake flaky followup formatting gha gitattributes gitlab gofmt golangci goreleaser
gpt gradle grammar harden homebrew honor hotfix husky idempotent inadvertent introduction irrelevant jest jsx junit
kotlin leftover llm loosen maintainer maven mcp mention mistake mit mocha mod modernize modularize monorepo mypy narrow
needless nightly nit nix nodejs npx omission openai opencode orphan outstanding oversight pkg playwright prerelease
promote proofread pypi pyproject pytest readability rebase reconcile reformat regenerate relax relocate rephrase resync
retire reword rollup ruby ruff rust rustfmt semver sh shorten shrink slim spurious squash stabilize stray streamline
strengthen submodule supersede sweep swift tighten toolchain travis tsconfig tsx typecheck ubuntu unblock unbreak uv
venv vite vitest vscode webpack widen windsurf wording x86
"""

# The very common words of some other languages.
ABROAD = """
添加 增加 新增 实现 支持 修复 优化 完善 完成 更新 删除 移除 修改 创建 使用 测试 单元 文档 功能 配置 代码 文件
数据 接口 用户 系统 管理 问题 错误 处理 检查 验证 显示 设置 模块 项目 版本 性能 重构 集成 提供 需要 可以 进行
通过 自动 默认 方法 类型 参数 信息 状态 页面 界面 服务 请求 日志 示例 说明 编写 开发 设计 生成 获取 保存 加载
导入 导出 列表 内容 结果 工具 任务 基础 基本 定义 选择 输入 输出 运行 执行 发布 构建 安装 依赖 改进 统一 补充
确保 相关 当前 所有 多个 一个 是否 以及 能力 逻辑 结构 模式 實現 支援 修復 優化 測試 檔案 設定 資料 問題 錯誤
處理 追加 修正 実装 対応 作成 削除 変更 確認 機能 表示 改善 テスト ファイル エラー データ ドキュメント する します
できる ように 추가 수정 구현 삭제 변경 확인 기능 테스트 파일 설정 개선 작성 지원 문서 오류
hinzufügen erstellen entfernen ändern prüfen testen datei fehler neue implementieren ajouter créer corriger supprimer
modifier vérifier fichier erreur faire mettre implémenter añadir agregar crear corregir eliminar actualizar archivo
pruebas implementar hacer adicionar criar corrigir remover atualizar arquivo testes fazer aggiungere creare correggere
добавить сделать исправить удалить обновить создать реализовать проверить файл тесты ошибка поддержка
"""

BANDS = (
    (GRAMMAR, 0.01),
    (EVERYWHERE, 0.004),
    (VERY_COMMON, 0.0012),
    (ABROAD, 0.0012),
    (COMMON, 0.0004),
    (UPKEEP, 0.0004),
    (FAMILIAR, 0.00012),
    (TOOLS_AND_EDITS, 0.00012),
)
"""Each band with the share of running text that one of its words makes up, roughly as Zipf's law has it."""
RARE = 0.00004
"""The share of any other word."""
