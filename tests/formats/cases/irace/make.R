# Writes one made-up tuning in the layouts of irace 3 and irace 4. It needs only R.
configurations <- data.frame(.ID. = 1:12, kind = rep(c("x", "y"), 6), rate = 1:12 / 20,
                             size = rep(c(NA, 3L), 6), .PARENT. = NA)
experiments <- outer(c(100, 200, 100), configurations$rate, "+")
experiments[3, 3:12] <- NA
experiments[2, 12] <- Inf
dimnames(experiments) <- list(1:3, 1:12)
made <- which(!is.na(experiments), arr.ind = TRUE)
log <- cbind(iteration = 1 + (made[, 1] == 3), instance = made[, 1], configuration = made[, 2])
log <- log[order(log[, "instance"]), ]
rownames(log) <- NULL
domains <- list(kind = c("x", "y"), rate = c(0.01, 1), size = expression(1, 10 * rate))
parameters <- list(names = names(domains), types = c(kind = "c", rate = "r", size = "i"))
scenario <- list(instances = c("/data/a.txt", "/data/b.txt"), testInstances = c(`1t` = "/t/c.txt"))
shared <- list(
  experiments = experiments, allConfigurations = configurations, allElites = list(2:1, 1:2),
  testing = list(experiments = matrix(7, dimnames = list("1t", "1")), seeds = c(`1t` = 44L)))

iraceResults <- c(shared, list(
  scenario = scenario, experimentLog = log,
  parameters = c(parameters, list(domain = domains, transform = list(rate = "log"))),
  state = list(.irace = list(instancesList = data.frame(instance = c(1, 2, 1), seed = 1:3 * 11)))))
save(iraceResults, file = "version3.Rdata", version = 2)

# Logs hold compiled functions, whose code may hold more of them.
inner <- compiler::cmpfun(eval(quote(function(x) if (x) stop("run") else sum(x)), .BaseNamespaceEnv))
runner <- compiler::cmpfun(eval(bquote(function(y) nchar(lapply(c(y, y), .(inner)))), globalenv()))
scales <- list(rate = list(transform = "log"))
scenario$parameters <- list2env(c(parameters, list(domains = domains, .params = scales)))
iraceResults <- c(shared, list(scenario = scenario, state = list2env(list(
  target_runner = runner, experiment_log = as.data.frame(log),
  instances_log = data.frame(instanceID = c(1L, 2L, 1L), seed = 1:3 * 11L)))))
save(iraceResults, file = "version4.Rdata")
