#pragma once

#include "tests/support/background.h"

namespace zaudit::testing {

/// Whether chromedriver is installed. If not, it reports a skip, which in CI is a failure.
bool browser_available();

// WebDriver's codes for keys.
constexpr std::string_view kEnterKey = "\uE007";
constexpr std::string_view kEscapeKey = "\uE00C";

/// Headless Chromium, driven through chromedriver. Elements are named by CSS selectors, and
/// whatever acts on one waits until it is there. A command that fails, fails the test.
class Browser {
 public:
  Browser();
  ~Browser();

  void open(const std::string& url) const;
  void back() const;
  /// Also sets the system's colour scheme.
  void use_screen(int width, int height, bool dark = false) const;
  void click(const std::string& selector) const;
  void type(const std::string& selector, std::string_view keys) const;

  /// Of a JavaScript expression, as a string.
  std::string value(const std::string& expression) const;
  size_t count(const std::string& selector) const;
  /// The visible text of all such elements, with single blanks for white space.
  std::string text(const std::string& selector) const;
  /// Fails the test unless that text comes to hold `part`.
  void await(const std::string& selector, std::string_view part) const;
  /// What the console has logged as errors since the last call.
  std::string errors() const;
  /// Prints the page to PDF.
  void print() const;

 private:
  std::string post(const std::string& path, const std::string& body) const;
  std::string element(const std::string& selector) const;

  Scratch profile_;
  Background driver_;
  std::string driver_url_;
  std::string session_;
};

}  // namespace zaudit::testing
