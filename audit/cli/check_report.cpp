#include "audit/cli/check_report.h"

#include <iostream>
#include <sstream>

#include "audit/cli/terminal.h"
#include "audit/notify/news.h"
#include "audit/notify/webhook.h"
#include "audit/report/check/explanation.h"
#include "io/file.h"

namespace zaudit {
namespace {

void deliver(const std::string& url, const std::string& body, const Run& run, Database& database) {
  if (const std::optional<std::string> failure = post_to_webhook(url, body)) {
    print_warning("the webhook did not take the changes, so the next run will post them again: " +
                  *failure);
  } else if (database.writable()) {
    database.mark_delivered(run);
  }
}

}  // namespace

Exit exit_for(Verdict verdict) {
  return verdict == Verdict::pass   ? Exit::pass
         : verdict == Verdict::fail ? Exit::fail
                                    : Exit::incomplete;
}

Exit report_check(const CheckOptions& check, CheckResult& checked, Database& database) {
  Report report{checked.plan, checked.snapshot, checked.fabric, checked.result};
  report.every_finding = check.every_finding;
  report.server_url = check.server_url;
  const ReportOutput& first = check.outputs.front();
  const auto write = [&](const ReportOutput& output, std::ostream& out) {
    if (&output == &first && !check.explain.empty()) {
      write_explanation(report, check.explain, out);
    } else {
      output.writer->write(report, out);
    }
  };
  if (!check.explain.empty()) {
    // A mistyped port is refused before anything is written or recorded.
    std::ostringstream trial;
    write(first, trial);
  }

  // Overlapping runs take turns here, so that each change is told once.
  Run run = run_of(checked);
  report.trend = trend_up_to(run, database);
  std::optional<std::string> news;
  Descriptor turn = check.webhook.empty() ? Descriptor() : take_webhook_turn(database);
  WebhookPost post;
  database.with_write_lock([&] {
    const Changes changes = date_findings(checked, run, database);
    const std::optional<int64_t> max_age = check.audit.max_age_seconds;
    if (check.quiet && has_bad_news(changes, run, max_age)) {
      news = news_text(changes, checked.result, check.every_finding);
    }
    for (const ReportOutput& output : check.outputs) {
      if (output.file.empty()) continue;
      replace_file(output.file, [&](std::ostream& out) { write(output, out); });
    }
    if (check.on_report) check.on_report(report);
    if (!check.webhook.empty()) post = prepare_post(checked, run, changes, database, max_age);
    run.webhook = post.delivery;
    if (!database.writable()) return;
    run.id = record_check(checked, run, changes.open(), database);
  });
  if (!post.body.empty()) deliver(check.webhook, post.body, run, database);
  turn = Descriptor();

  // Standard output comes after the turn: a pager must not keep other runs waiting.
  if (news && (!first.file.empty() || first.writer == &report_writers().front())) {
    std::cout << *news << (first.file.empty() ? "\n" : "");
  }
  if (first.file.empty() && (!check.quiet || news)) {
    report.colour = output_takes_colour();
    write(first, std::cout);
  }
  return exit_for(run.verdict);
}

Exit check_and_report(const CheckOptions& check, const Plan& plan, const Snapshot& snapshot,
                      Database& database) {
  CheckResult checked = check_snapshot(plan, snapshot, database, check.audit);
  return report_check(check, checked, database);
}

}  // namespace zaudit
