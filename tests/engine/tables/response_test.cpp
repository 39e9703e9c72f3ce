#include <gmock/gmock.h>

#include "engine/tables/response_table.hpp"
#include "tests/support/scratch.hpp"

namespace hopscope::test {
namespace {

ResponseCurve curve_of(std::string_view text) { return read_response(Scratch().write("curve.csv", text)); }

TEST(ResponseCurves, AreReadByTheirColumnsAndUnits) {
  for (const char* text : {
           "1000,0\n2000,-6\n",
           "# Measured at 20 C, 1013 hPa\nFrequency (kHz);Level (dB)\n1,0;0,0\n2,0;-6,0\n",
           "Phase (deg)\tLevel (dB)\tFrequency (Hz)\n10\t0\t1000\n45\t-6\t2000\n",
           "1000 0.0 12.5\n2000 -6.0 40.1\n",
           "1 kHz,0 dB\n2 kHz,-6 dB\n",
       }) {
    const ResponseCurve curve = curve_of(text);
    EXPECT_NEAR(curve.response.db_at(1500), -3, 1e-9) << text;
    EXPECT_FALSE(curve.sensitivity_db) << text;
  }
}

TEST(ResponseCurves, ASensitivityCurveIsACalibration) {
  const ResponseCurve in_air = curve_of("Frequency (Hz),Sensitivity (mV/Pa)\n1000,10\n2000,5\n");
  EXPECT_NEAR(in_air.sensitivity_db.value() + in_air.response.db_at(1000), -40, 1e-3);
  EXPECT_NEAR(in_air.sensitivity_db.value() + in_air.response.db_at(2000), -46.02, 0.01);
  EXPECT_EQ(in_air.reference, Reference::air);

  const ResponseCurve in_water = curve_of("Hz,dB re 1 V/uPa\n1000,-170\n2000,-173\n");
  EXPECT_NEAR(in_water.sensitivity_db.value() + in_water.response.db_at(2000), -173, 1e-3);
  EXPECT_EQ(in_water.reference, Reference::water);
}

TEST(ResponseCurves, WhatIsAmbiguousIsRefusedWithTheReason) {
  for (const auto& [text, reason] : {std::pair{"Hz,Left (dB),Right (dB)\n1000,0,1\n2000,1,2\n", "several columns"},
                                     {"Hz,Correction (dB)\n1000,0\n2000,1\n", "sign"},
                                     {"Hz,dB\n1000,n/a\n2000,1\n4000,2\n", "line 2"},
                                     {"Hz,dB\n1000,0\n2000,1\n4000,\n", "line 4"},
                                     {"Hz,Level (%)\n1000,100\n2000,50\n", "unit"}}) {
    EXPECT_THAT(message_of<FileError>([text = text] { curve_of(text); }), testing::HasSubstr(reason));
  }
}

}  // namespace
}  // namespace hopscope::test
