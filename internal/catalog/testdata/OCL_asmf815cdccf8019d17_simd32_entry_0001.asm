//.kernel saxpy
//.platform XE2
//.thread_config numGRF=128, numAcc=4, numSWSB=16
