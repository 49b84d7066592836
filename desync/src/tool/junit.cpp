#include "junit.hpp"

#include "protocol/text.hpp"
#include "state/value_text.hpp"

namespace instep::detail {
namespace {

/// Safe within an element or a quoted attribute. XML can hold neither invalid UTF-8 nor most control characters.
std::string escaped(const std::string& text) {
    std::string xml;
    for (const char letter : encode_utf8(decode_utf8(text))) {
        switch (letter) {
            case '&': xml += "&amp;"; break;
            case '<': xml += "&lt;"; break;
            case '>': xml += "&gt;"; break;
            case '"': xml += "&quot;"; break;
            case '\n': xml += letter; break;
            default: xml += static_cast<unsigned char>(letter) < ' ' ? escape_bytes({&letter, 1}) : std::string{letter};
        }
    }
    return xml;
}

std::string attribute(const char* name, const std::string& value) {
    return std::string{" "} + name + "=\"" + escaped(value) + '"';
}

std::string element(const std::string& name, const std::string& attributes, const std::string& text) {
    return "    <" + name + attributes + '>' + escaped(text) + "</" + name + ">\n";
}

}  // namespace

std::string junit_xml(const std::string& suite, const Verdicts& verdicts) {
    std::string cases;
    int failures = 0;
    int errors = 0;
    for (const Verdict& verdict : verdicts.each) {
        cases += "  <testcase" + attribute("classname", suite) + attribute("name", verdict.subject) + ">\n";
        if (const auto& divergence = verdict.divergence) {
            ++failures;
            const std::string message = "desync at tick " + std::to_string(divergence->tick) +
                                        (divergence->field().empty() ? "" : " in " + divergence->field());
            cases += element("failure", attribute("message", message), to_string(*divergence));
        } else if (!verdict) {
            ++errors;
            cases += element("error", attribute("message", verdict.error), verdict.error);
        } else {
            cases += element("system-out", "", to_string(verdict));
        }
        cases += "  </testcase>\n";
    }
    return "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuite" + attribute("name", suite) +
           attribute("tests", std::to_string(verdicts.each.size())) + attribute("failures", std::to_string(failures)) +
           attribute("errors", std::to_string(errors)) + ">\n" + cases + "</testsuite>\n";
}

}  // namespace instep::detail
